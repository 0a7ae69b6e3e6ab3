// Package comm lets the processes of a parallel program exchange typed slices, as MPI does.
//
//	func main() {
//		world := comm.Join()
//		defer comm.Finish()
//		sum := []int{world.Rank()}
//		comm.Allreduce(world, sum, sum, comm.Sum)
//		fmt.Println("rank", world.Rank(), "of", world.Size(), "has", sum[0])
//	}
//
// "flopdeck exec --np 4 PROGRAM" starts four such processes, called ranks. Started by itself, a program is the only rank.
//
// # Goroutines
//
// A program keeps its garbage collector and may start any goroutines. Any of them may call this package, but only
// one at a time, even on different communicators: a call that overlaps another panics. [Comm.Rank], [Comm.Size]
// and [Clock] are free of that rule. Messages move only during calls.
//
// # Errors
//
// No call returns an error, since a parallel program cannot go on without one of its ranks or messages.
// A call that is misused or fails panics with an error that names the call and the caller's rank in the world.
package comm
