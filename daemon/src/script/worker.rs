//! The worker process: `hermesd --script-worker` runs one script in QuickJS, which has no files, network or environment.

use std::io::{self, Write};

use rquickjs::{Context, Ctx, Function, Object, Runtime, Value};
use rustix::{
    process::{Resource, Rlimit, getpid, setpriority_process, setrlimit},
    thread::{ClockId, Timespec, clock_nanosleep_absolute},
};

pub const FLAG: &str = "script-worker";
pub const CPU_LIMIT_S: u64 = 10;
pub const MEMORY_LIMIT: usize = 128 << 20;
const STACK_LIMIT: usize = 1 << 20;
const TIME_AT_NORMAL_PRIORITY: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };
const LOWEST_PRIORITY: i32 = 19;

pub fn run() -> anyhow::Result<()> {
    lower_priority_later()?;
    confine();
    let (runtime, job) = (Runtime::new()?, read_line()?);
    runtime.set_memory_limit(MEMORY_LIMIT);
    runtime.set_max_stack_size(STACK_LIMIT);
    runtime.set_host_promise_rejection_tracker(Some(Box::new(|context, promise, reason, is_caught| {
        let _ = track(&context, promise, reason, is_caught);
    })));
    Context::full(&runtime)?.with(|context| {
        // The function is kept out of the global scope, where the script could call it.
        let start: Function = context.eval(concat!("(() => {", include_str!("prelude.js"), "return start})()"))?;
        let hooks: Object = start.call((context.json_parse(job)?, Function::new(context.clone(), exchange)?))?;
        let _ = context.store_userdata(hooks.get::<_, Function>("track")?);
        hooks.get::<_, Function>("run")?.call::<_, Value>(())?;
        while context.drain_jobs().is_err() {}
        exchange(hooks.get::<_, Function>("report")?.call(())?, false)?;
        // Tearing the engine down would only take time.
        std::process::exit(0)
    })
}

/// A script that computes for long must not slow the browsers. But at the lowest priority a busy machine runs a process
/// some fifty times slower, so a script starts at normal priority, and most end there.
fn lower_priority_later() -> io::Result<()> {
    let lower = || {
        clock_nanosleep_absolute(ClockId::ProcessCPUTime, &TIME_AT_NORMAL_PRIORITY)?;
        // Linux keeps a priority for each thread. The process's id names the main thread, which runs the script.
        setpriority_process(Some(getpid()), LOWEST_PRIORITY)
    };
    std::thread::Builder::new().spawn(lower).map(drop)
}

/// These hold even if the engine has a bug. The limit on processor time also ends a loop whose daemon has been killed.
fn confine() {
    let limits = [
        (Resource::Cpu, CPU_LIMIT_S),
        (Resource::Data, 4 * MEMORY_LIMIT as u64),
        (Resource::Nofile, 0),
        (Resource::Fsize, 0),
        (Resource::Nproc, 0),
        (Resource::Core, 0),
    ];
    for (resource, limit) in limits {
        // The error is ignored, because this fails only if a tighter limit is already in force.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
}

fn track<'js>(context: &Ctx<'js>, promise: Value<'js>, reason: Value<'js>, is_caught: bool) -> rquickjs::Result<()> {
    let tracker = context.userdata::<Function>().map(|tracker| tracker.clone());
    tracker.map_or(Ok(()), |tracker| tracker.call((promise, reason, is_caught)))
}

/// The script's calls run one at a time, so this simply blocks until the answer comes.
fn exchange(message: String, awaits_answer: bool) -> io::Result<String> {
    writeln!(io::stdout(), "{message}")?;
    if awaits_answer { read_line() } else { Ok(String::new()) }
}

fn read_line() -> io::Result<String> {
    io::stdin().lines().next().unwrap_or_else(|| std::process::exit(0))
}
