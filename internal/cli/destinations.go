package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/finding"
)

// A destination is a format and its file, which is empty or "-" for standard output.
type destination struct {
	format reporters.Format
	file   string
}

// destinations are where one run's reports go. As a flag's value, they are those of --also.
type destinations []destination

func (d *destinations) String() string { return "" }
func (d *destinations) Type() string   { return "FORMAT=FILE" }

func (d *destinations) Set(value string) error {
	format, file, _ := strings.Cut(value, "=")
	switch {
	case file == "":
		return errors.New("it takes FORMAT=FILE, as in sarif=vetgate.sarif")
	case !slices.Contains(reporters.Formats, reporters.Format(format)):
		return fmt.Errorf("it takes one of %v, not %q", reporters.Formats, format)
	}
	*d = append(*d, destination{reporters.Format(format), file})
	return nil
}

// check refuses a report that would take the place of an input, or of another report.
func (d destinations) check(in inputs) error {
	var taken []string
	flag := "--output"
	for _, to := range d {
		if in.include(to.file) {
			return fmt.Errorf("%s would replace %q, which this run may read; name another file", flag, to.file)
		}
		place := "standard output"
		if to.file != "" && to.file != "-" {
			place = fmt.Sprintf("%q", realpath.Of(to.file))
		}
		if slices.Contains(taken, place) {
			return fmt.Errorf("two reports would go to %s", place)
		}
		taken, flag = append(taken, place), "--also"
	}
	return nil
}

// An emitter takes one report of a run.
type emitter = func(*finding.Report) error

// write starts a reporter for each destination, and gives them all what produce adds.
func (d destinations) write(
	stdout io.Writer,
	start func(reporters.Format, io.Writer) (reporters.Reporter, error),
	produce func(add emitter) error,
) error {
	if len(d) == 0 {
		return produce(func(*finding.Report) error { return nil })
	}
	return writeTo(d[0].file, stdout, func(w io.Writer) error {
		reporter, err := start(d[0].format, w)
		if err != nil {
			return err
		}
		err = d[1:].write(stdout, start, func(addToRest emitter) error {
			return produce(func(report *finding.Report) error {
				if err := reporter.Add(report); err != nil {
					return err
				}
				return addToRest(report)
			})
		})
		if err != nil {
			return err
		}
		return reporter.Close()
	})
}
