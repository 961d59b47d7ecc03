//! Keeps what the plugin logs, from every test and thread.

use std::{
    io::{self, Write},
    sync::{Mutex, Once},
};

use bevy::log::tracing_subscriber;

static TEXT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Keeper;

impl Write for Keeper {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        TEXT.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start() {
    static START: Once = Once::new();
    START.call_once(|| tracing_subscriber::fmt().with_ansi(false).with_writer(|| Keeper).init());
}

/// The lines that name a file, whose name no other test may use.
pub fn about(file: &str) -> Vec<String> {
    let text = String::from_utf8(TEXT.lock().unwrap().clone()).unwrap();
    text.lines().filter(|line| line.contains(file)).map(String::from).collect()
}
