package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/earmark/earmark/annotation/formats"
	"github.com/earmark/earmark/internal/dataset"
)

func datasetCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "dataset FOLDER -o FOLDER",
		Short: "Make training, validation and test sets from verified photos",
		Long:  "Splits 8:1:1, keeping each plot and each source photo on one side. The format is gwhd unless told.",
		Example: `  earmark dataset photos/ -o oats/
  earmark dataset photos/ -o oats/ --format yolo --patch 720
  earmark dataset photos/ -o hard/ --errors false --tag weeds`,
		Args: cobra.ExactArgs(1),
	}
	to, options := addDestination(command, dataset.Formats, "the `FOLDER` to write"), dataset.Options{Progress: c.progress}
	command.Flags().IntVar(&options.Patch, "patch", 0, "cut photos into squares of `PX` pixels, such as 720 or 1024")
	command.Flags().Uint64Var(&options.Seed, "seed", 1, "the same seed gives the same split")
	hard := addHardCaseFlags(command)
	command.RunE = c.action(func(ctx context.Context, args []string) (err error) {
		if to.path == "" {
			return wrong("say where to write, with -o")
		}
		if options.Patch != 0 && options.Patch < dataset.MinPatch {
			return wrong("--patch must be at least %d pixels", dataset.MinPatch)
		}
		if options.Format, err = formats.Choose(dataset.Formats, cmp.Or(to.format, "gwhd"), ""); err != nil {
			return wrongCall{err}
		}
		read := readSession
		if hard.given() {
			read = hard.read
		}
		state, err := read(ctx, args[0])
		if err != nil {
			return err
		}
		summary, err := dataset.Write(ctx, state, to.path, options)
		if err != nil {
			return err
		}
		c.warn(summary.Notes...)
		c.fail(summary.Failures...)
		_, err = fmt.Fprint(c.out, summary)
		return err
	})
	return command
}
