package shared

// TraceSummary describes a run's trace, which is stored apart from the result. Times are in seconds.
type TraceSummary struct {
	Events  int     `json:"events"`
	Seconds float64 `json:"seconds"`
	// Uncertainty is the largest of any rank's clock against that of rank 0.
	Uncertainty float64 `json:"uncertainty"`
	// FullRanks counts the ranks whose buffers filled, the first of them at FullAt. Dropped counts the events that they lost.
	FullRanks int     `json:"fullRanks,omitempty"`
	FullAt    float64 `json:"fullAt,omitempty"`
	Dropped   int     `json:"dropped,omitempty"`
	// LostRanks counts those that died before they could send their part.
	LostRanks int `json:"lostRanks,omitempty"`
}
