//! What a device has been given for something, kept for as long as that thing lives.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

/// Keys are addresses. The weak pointer keeps one from being used again while its entry is here.
pub(crate) struct Cache<K, V>(HashMap<usize, (Weak<K>, V)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K, V> Cache<K, V> {
    pub fn get_or_make(&mut self, key: &Arc<K>, make: impl FnOnce() -> V) -> &mut V {
        &mut self.0.entry(Arc::as_ptr(key).addr()).or_insert_with(|| (Arc::downgrade(key), make())).1
    }

    pub fn get(&self, key: &Arc<K>) -> Option<&V> {
        Some(&self.0.get(&Arc::as_ptr(key).addr())?.1)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.0.values().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.values_mut().map(|(_, value)| value)
    }

    pub fn sweep(&mut self) {
        self.0.retain(|_, (key, _)| key.strong_count() > 0);
    }
}
