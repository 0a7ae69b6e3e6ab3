package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/shared"
)

const writeInputFlag = "write-input"

func offerHPLDat(cmd *cobra.Command) {
	cmd.Flags().String(writeInputFlag, "", "write the fastest case that passed to a new `FILE`, in the format of HPL.dat")
	cmd.Example = "  flopdeck run hpl --preset full --tune --write-input HPL.dat\n  flopdeck run hpl --input HPL.dat --watts 38.5"
}

// hplDatPath returns the file that the command asks for, if it does.
func hplDatPath(cmd *cobra.Command) (path string, wanted bool) {
	if flag := cmd.Flag(writeInputFlag); flag != nil && flag.Changed {
		return flag.Value.String(), true
	}
	return "", false
}

// checkHPLDat refuses a run that could not give the HPL.dat that is asked of it, as a report or as a file.
func checkHPLDat(cmd *cobra.Command, format report.Format, spec shared.Spec) error {
	path, wanted := hplDatPath(cmd)
	switch {
	case !wanted && format.Name != hplDatFormat:
		return nil
	case spec.Suite != "hpl" && spec.Suite != "hpcc" && spec.Suite != shared.AllSuites:
		return fmt.Errorf("--format %s needs a run with HPL, which %s is not", hplDatFormat, spec.Suite)
	case spec.HPL != nil && spec.HPL.Threshold <= 0:
		return errors.New("an HPL.dat is written for a case that passed its check, but the input's threshold (line 13) turns the check off")
	case !wanted:
		return nil
	case path == "":
		return fmt.Errorf("--%s needs the name of a file", writeInputFlag)
	}
	// The file is not held meanwhile, so that a run that is killed leaves no empty one.
	if err := writeNewFile(path, nil); err != nil {
		return err
	}
	return os.Remove(path)
}

// saveHPLDat writes the file that the command asks for. A run that was cut short writes none.
func saveHPLDat(cmd *cobra.Command, r *shared.Result) error {
	path, wanted := hplDatPath(cmd)
	if !wanted || r.Status != shared.Finished {
		return nil
	}
	format, err := report.Find(hplDatFormat)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := format.Write(&content, r); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	if err := writeNewFile(path, content.Bytes()); err != nil {
		return fmt.Errorf("%w; \"flopdeck show %s --format %s\" prints it", err, r.ID, hplDatFormat)
	}
	sayf("Wrote %s; --input %[1]s runs that case again.", path)
	return nil
}

func writeNewFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("--%s: %s exists already, and is never overwritten", writeInputFlag, path)
	} else if err != nil {
		return fmt.Errorf("--%s: %w", writeInputFlag, err)
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
