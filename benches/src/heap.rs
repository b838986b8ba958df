//! How many bytes are allocated.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    // Not an atomic, which would tax the entrants that allocate most.
    static IN_USE: Cell<usize> = const { Cell::new(0) };
}

fn count(added: usize, removed: usize) {
    IN_USE.set(IN_USE.get().wrapping_add(added).wrapping_sub(removed));
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, layout.size());
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size, layout.size());
        unsafe { System.realloc(pointer, layout, size) }
    }
}

/// The bytes that this thread holds.
pub fn in_use() -> usize {
    IN_USE.get()
}

/// What `make` makes, and the bytes that this holds.
pub fn held<T>(make: impl FnOnce() -> T) -> (usize, T) {
    let before = in_use();
    let made = make();
    (in_use().wrapping_sub(before), made)
}
