// A worker under a watchdog. All that depends on the text runs in one, so the page itself never waits.

import type { Reply, Request } from "./protocol.ts";

/** A call that has had this many seconds gives way to a newer text. */
const PATIENCE = 3;
/** A call that has had this many seconds is stopped. */
const LIMIT = 20;

/** The worker would not take its input, and is as it was. */
export class Refusal extends Error {}
/** The worker was stopped for a newer text, and has lost its state. */
export class Interruption extends Error {}
/** The worker failed or ran out of time, and has lost its state. */
export class Crash extends Error {}
/** The worker could not start, whatever the text. */
export class Unavailable extends Error {}

type Methods<Api> = { [Name in keyof Api]: (...parameters: never[]) => unknown };

interface Call {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export class Remote<Api extends Methods<Api>> {
  readonly #script: string;
  readonly #module: Promise<WebAssembly.Module>;
  #worker: Worker | undefined;
  #calls: Call[] = [];
  /** How long the oldest call has had. It counts a timer's ticks, so time that the computer sleeps is left out. */
  #seconds = 0;

  constructor(script: string, module: Promise<WebAssembly.Module>) {
    this.#script = script;
    this.#module = module;
    setInterval(() => {
      if (this.#calls.length > 0 && ++this.#seconds > LIMIT) this.#stop(new Crash(`it took over ${LIMIT} seconds`));
    }, 1000);
  }

  get isSlow(): boolean {
    return this.#seconds > PATIENCE;
  }

  /** Calls a method in the worker, and starts one first if need be. */
  async call<Name extends keyof Api & string>(
    method: Name,
    ...parameters: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    const module = await this.#module.catch((error: Error) => {
      throw new Unavailable(error.message);
    });
    this.#worker ??= this.#start(module);
    this.#worker.postMessage({ method, parameters } satisfies Request);
    const value = await new Promise((resolve, reject) => this.#calls.push({ resolve, reject }));
    return value as Awaited<ReturnType<Api[Name]>>;
  }

  interruptIfSlow(): void {
    if (this.isSlow) this.#stop(new Interruption("the text has changed"));
  }

  #start(module: WebAssembly.Module): Worker {
    const worker = new Worker(this.#script, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onerror = (event) => this.#stop(new Unavailable(event.message ?? `${this.#script} did not load`));
    worker.postMessage(module satisfies Request);
    return worker;
  }

  #receive(reply: Reply): void {
    this.#seconds = 0;
    if ("crash" in reply) this.#stop(new Crash(reply.crash));
    else if ("unavailable" in reply) this.#stop(new Unavailable(reply.unavailable));
    else if ("refusal" in reply) this.#calls.shift()?.reject(new Refusal(reply.refusal));
    else this.#calls.shift()?.resolve(reply.value);
  }

  #stop(error: Error): void {
    if (this.#worker) {
      // A reply that is already on its way must not be taken for the next worker's.
      this.#worker.onmessage = null;
      this.#worker.onerror = null;
      this.#worker.terminate();
    }
    this.#worker = undefined;
    this.#seconds = 0;
    for (const call of this.#calls.splice(0)) call.reject(error);
  }
}
