//! Compiles pipelines, either at once or on a thread of its own so that no frame waits for the driver.

use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, LazyLock, Weak,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
};

use wgpu::{Backend, Device};

/// A driver's compiler recurses deeply, so its thread gets as much stack as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Something that is compiled once, by whichever thread gets to it first.
pub(crate) struct Job<T> {
    value: LazyLock<T, Box<dyn FnOnce() -> T + Send>>,
    is_started: AtomicBool,
    is_done: AtomicBool,
    is_urgent: AtomicBool,
}

impl<T> Job<T> {
    pub fn new(compile: impl FnOnce() -> T + Send + 'static) -> Arc<Self> {
        let (is_started, is_done, is_urgent) = Default::default();
        Arc::new(Self { value: LazyLock::new(Box::new(compile)), is_started, is_done, is_urgent })
    }

    /// The result, if it is there. A panic in wgpu's error handler on the compiling thread is raised again here.
    pub fn get(&self) -> Option<&T> {
        self.is_done.load(Ordering::Acquire).then(|| &*self.value)
    }

    /// Whether it has been asked for, and is not there yet.
    pub fn is_pending(&self) -> bool {
        self.is_started.load(Ordering::Relaxed) && !self.is_done.load(Ordering::Acquire)
    }

    /// Compiles it on this thread, or waits for the thread that has begun to.
    pub fn wait(&self) -> &T {
        let value = &*self.value;
        self.is_done.store(true, Ordering::Release);
        value
    }
}

/// A [`Job`] of any type.
trait Work: Send + Sync {
    fn run(&self);
}

impl<T: Send + Sync> Work for Job<T> {
    fn run(&self) {
        _ = panic::catch_unwind(AssertUnwindSafe(|| _ = self.wait()));
        self.is_done.store(true, Ordering::Release);
    }
}

struct Request {
    /// A job that nothing wants by the time of its turn is skipped.
    work: Weak<dyn Work>,
    is_urgent: bool,
}

/// Decides where jobs run.
#[derive(Default)]
pub(crate) struct Compiler {
    /// Without it, each job runs as soon as it is asked for.
    worker: Option<(Sender<Request>, JoinHandle<()>)>,
}

impl Compiler {
    pub fn new(device: &Device, in_background: bool) -> Self {
        // OpenGL has one context. A compile holds it, and wgpu panics on a thread that has waited for it for too long.
        if !in_background || cfg!(target_family = "wasm") || device.adapter_info().backend == Backend::Gl {
            return Self::default();
        }
        let (sender, requests) = mpsc::channel();
        let builder = thread::Builder::new().name("ppart shaders".into()).stack_size(STACK_BYTES);
        Self { worker: builder.spawn(move || serve(&requests)).ok().map(|thread| (sender, thread)) }
    }

    pub fn is_in_background(&self) -> bool {
        self.worker.is_some()
    }

    /// Has a job done after those that are waiting.
    pub fn start<T: Send + Sync + 'static>(&self, job: &Arc<Job<T>>) {
        self.send(job, false);
    }

    /// The result of a job that a frame needs. If it is not there yet, the job goes before those that are only started.
    pub fn need<'a, T: Send + Sync + 'static>(&self, job: &'a Arc<Job<T>>) -> Option<&'a T> {
        if job.get().is_none() && !job.is_urgent.swap(true, Ordering::Relaxed) {
            self.send(job, true);
        }
        job.get()
    }

    fn send<T: Send + Sync + 'static>(&self, job: &Arc<Job<T>>, is_urgent: bool) {
        job.is_started.store(true, Ordering::Relaxed);
        match &self.worker {
            Some((sender, _)) => _ = sender.send(Request { work: Arc::<Job<T>>::downgrade(job), is_urgent }),
            None => _ = job.wait(),
        }
    }
}

/// A process that exits while a driver is compiling can crash, so this waits for the job in hand.
impl Drop for Compiler {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

/// Runs jobs until the sender is dropped.
fn serve(requests: &Receiver<Request>) {
    let (mut urgent, mut others) = (VecDeque::new(), VecDeque::new());
    loop {
        let is_idle = urgent.is_empty() && others.is_empty();
        match if is_idle { requests.recv().map_err(Into::into) } else { requests.try_recv() } {
            Ok(Request { work, is_urgent: true }) => urgent.push_back(work),
            Ok(Request { work, .. }) => others.push_back(work),
            Err(mpsc::TryRecvError::Empty) => {
                let next = urgent.pop_front().or_else(|| others.pop_front());
                if let Some(work) = next.and_then(|work| work.upgrade()) {
                    work.run();
                }
            }
            Err(mpsc::TryRecvError::Disconnected) => return,
        }
    }
}
