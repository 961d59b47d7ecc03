//! A thread that does one job at a time, so that the window never waits for it.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

/// Tells the window, from any thread, that there is something new to show.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The compiler recurses as deeply as a file nests, and is tested on a main thread's stack.
const STACK_BYTES: usize = 8 << 20;

/// The thread ends after its job once this is dropped, and nothing waits for that.
pub struct Worker<Job, Outcome> {
    jobs: Sender<Job>,
    outcomes: Receiver<Outcome>,
    pending: usize,
    started: Instant,
}

impl<Job: Send + 'static, Outcome: Send + 'static> Worker<Job, Outcome> {
    pub fn new(wake: Wake, mut work: impl FnMut(Job) -> Outcome + Send + 'static) -> Self {
        let ((jobs, inbox), (outbox, outcomes)) = (mpsc::channel(), mpsc::channel());
        let serve = move || {
            for job in inbox {
                let Ok(()) = outbox.send(work(job)) else { break };
                wake();
            }
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).expect("the system can start a thread");
        Self { jobs, outcomes, pending: 0, started: Instant::now() }
    }

    pub fn is_busy(&self) -> bool {
        self.pending > 0
    }

    pub fn since_last_start(&self) -> Duration {
        self.started.elapsed()
    }

    /// How long it has had its last job, unless that is done.
    pub fn busy_for(&self) -> Duration {
        if self.is_busy() { self.since_last_start() } else { Duration::ZERO }
    }

    pub fn start(&mut self, job: Job) {
        self.started = Instant::now();
        self.pending += usize::from(self.jobs.send(job).is_ok());
    }

    /// The outcome of the oldest job, if that is done.
    pub fn poll(&mut self) -> Option<Outcome> {
        self.outcomes.try_recv().ok().inspect(|_| self.pending -= 1)
    }
}
