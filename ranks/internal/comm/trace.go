package comm

// Mark names this instant in a trace, with up to 8 numbers. It does not allocate.
func (c *Comm) Mark(name string, values ...int) {}
