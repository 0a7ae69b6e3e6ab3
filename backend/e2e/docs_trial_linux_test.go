//go:build trial

package e2e

import "testing"

// TestTrialDocsCommandsRunAtFullSize runs the manual's commands to their ends, with the sizes that it gives them.
// Only those that would take hours are still cut short, and other hosts are still this one.
func TestTrialDocsCommandsRunAtFullSize(t *testing.T) { runExamples(t, false) }
