package sender

import "slices"

// fifo is a queue that reuses its array, because every request passes through two of them.
type fifo[T comparable] struct {
	array []T
	head  int
}

func (f *fifo[T]) empty() bool { return f.head == len(f.array) }

func (f *fifo[T]) items() []T { return f.array[f.head:] }

func (f *fifo[T]) push(item T) { f.array = append(f.array, item) }

func (f *fifo[T]) pop() T {
	item := f.array[f.head]
	if f.head++; 2*f.head >= len(f.array) {
		left := copy(f.array, f.items())
		clear(f.array[left:])
		f.array, f.head = f.array[:left], 0
	}
	return item
}

func (f *fifo[T]) remove(item T) {
	at := f.head + slices.Index(f.items(), item)
	f.array = slices.Delete(f.array, at, at+1)
}
