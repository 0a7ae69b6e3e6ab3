package imb

import "github.com/flopdeck/flopdeck/shared"

var onOff = []string{"on", "off"}

// options has IMB's flags under their own names. Those that name a file are the command line's affair:
// it turns -input into benchmarks, and -msglen into msgsize.
var options = []shared.Option{
	{Name: "benchmarks", Label: "Benchmarks", About: "The benchmarks to run in place of IMB's default list, with commas between."},
	{Name: "npmin", Label: "Fewest processes", Default: "2", About: "The process count of the first table. It doubles up to all ranks."},
	{Name: "msglog", Label: "Sizes as powers of two", Default: "0:22", About: "[min:]max, for sizes from 2^min to 2^max bytes."},
	{
		Name: "iter", Label: "Repetitions", Default: "1000,40,100",
		About: "n[,vol[,x]]: at most n repetitions of a size, and at most vol MiB in all of them. IMB-MPI1 has no use for x.",
	},
	{Name: "check", Label: "Check every repetition", Switch: true, About: "Verify every repetition, and not only an untimed one for each size."},
	{Name: "include", Label: "Include", Detail: true, About: "Benchmarks to add, with commas between."},
	{Name: "exclude", Label: "Exclude", Detail: true, About: "Benchmarks to leave out, with commas between."},
	{Name: "algorithm", Label: "Algorithms", Detail: true, About: "Force the algorithms of collectives, as in allreduce=ring,bcast=binomial."},
	{Name: "msgsize", Label: "Sizes in bytes", Detail: true, About: "Sizes with commas between, in place of the powers of two."},
	{Name: "zero_size", Label: "Empty messages", Default: "on", Choices: onOff, Detail: true, About: "Measure size 0 too."},
	{
		Name: "multi", Label: "Groups at once", Default: oneGroup, Choices: []string{oneGroup, groupsTogether, groupsApart}, Detail: true,
		About: "Run as many groups of processes at once as there are ranks for: 0 gives one row for all, and 1 a row for each.",
	},
	{Name: "map", Label: "Rank order", Default: "1x1", Detail: true, About: "AxB: fill A rows and B columns with the ranks by column, and take them by row."},
	{
		Name: "iter_policy", Label: "Repetition rule", Default: dynamic, Choices: []string{dynamic, fixed, multipleOfProcesses, auto}, Detail: true,
		About: "How the repetitions fall as sizes grow.",
	},
	{Name: "time", Label: "Seconds for a size", Default: "10", Detail: true, About: "Cut the repetitions of a size to about so many seconds."},
	{Name: "mem", Label: "GiB for a process", Default: "1", Detail: true, About: "End a benchmark where a process's buffers would exceed so many GiB."},
	{
		Name: "off_cache", Label: "Cache to avoid", Detail: true,
		About: "C[,L]: rotate buffers so that none stays in a cache of C MiB with lines of L bytes. -1 means 8,64.",
	},
	{Name: "sync", Label: "Barrier between calls", Default: "on", Choices: onOff, Detail: true, About: "Follow each collective call with an untimed barrier."},
	{Name: "root_shift", Label: "Move the root", Default: "off", Choices: onOff, Detail: true, About: "Give each repetition of a rooted collective the next root."},
	{Name: "warm_up", Label: "Warm up", Default: "on", Choices: onOff, Detail: true, About: "Run a tenth of the repetitions before timing a size."},
	{Name: "window_size", Label: "Window", Default: "256", Detail: true, About: "The messages that Uniband and Biband have under way at once."},
	{
		Name: "data_type", Label: "Type of messages", Default: "byte", Choices: []string{"byte", "char", "int", "float", "double"}, Detail: true,
		About: "The type of a message's elements. Sizes round up to whole ones.",
	},
	{
		Name: "red_data_type", Label: "Type of sums", Default: "float", Choices: []string{"char", "int", "float", "double"}, Detail: true,
		About: "The type of the elements that are summed.",
	},
}

// The values of -multi.
const (
	oneGroup       = "off"
	groupsTogether = "0"
	groupsApart    = "1"
)

// The values of -iter_policy.
const (
	dynamic             = "dynamic"
	fixed               = "off"
	multipleOfProcesses = "multiple_np"
	auto                = "auto"
)
