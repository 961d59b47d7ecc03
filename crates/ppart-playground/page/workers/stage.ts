// The worker that plays the effect. It draws on a canvas of its own, and hands each picture to the page.

import { Stage } from "../../generated/ppart_playground.js";
import type { StageApi } from "../protocol.ts";
import { answer, encode } from "./answer.ts";

/** Waits for the GPU, so that frames cannot pile up in front of the page's own. */
async function finished(gl: WebGL2RenderingContext, fence: WebGLSync | null): Promise<void> {
  while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) {
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  gl.deleteSync(fence);
  if (gl.isContextLost()) throw new Error("the browser took the GPU away");
}

answer(async (): Promise<StageApi> => {
  const canvas = new OffscreenCanvas(1, 1);
  // wgpu asks the canvas for its context too, and gets this one.
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
  if (!gl) throw new Error("this browser has no WebGL 2 in a worker");
  const stage = await Stage.open(canvas).catch((reason: unknown) => {
    throw new Error(`this browser's WebGL 2 cannot be used: ${reason}`);
  });
  let fence: WebGLSync | null = null;
  return {
    load: (source) => JSON.parse(stage.load(encode(source))),
    setParams: (values) => JSON.parse(stage.setParams(JSON.stringify(values))),
    fit: () => stage.fit(),
    async draw(cue) {
      await finished(gl, fence);
      fence = null;
      const counts = JSON.parse(stage.draw(JSON.stringify(cue)));
      fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      gl.flush();
      return { ...counts, picture: canvas.transferToImageBitmap() };
    },
  };
});
