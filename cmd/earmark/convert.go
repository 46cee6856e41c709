package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/annotation/formats"
	"github.com/earmark/earmark/internal/transfer"
	"github.com/earmark/earmark/internal/words"
)

func convertCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "convert FILE -o FILE",
		Short: "Convert labels from one format to another",
		Long:  "FILE is recognised by its content. It may be a folder with a label file for each photo, or a MATLAB project.",
		Example: `  earmark convert gTruth.mat -o labels.csv
  earmark convert labels.csv -o yolo/ --format yolo --photos photos/`,
		Args: cobra.ExactArgs(1),
	}
	to, labels := addDestination(command, transfer.Formats, "the `FILE` or folder to write"), addReadingFlags(command)
	photos := command.Flags().String("photos", "", "the photos' `FOLDER`, for their sizes and paths")
	command.RunE = c.action(func(ctx context.Context, args []string) error {
		format, err := to.choose()
		if err != nil {
			return err
		}
		set, err := labels.reading().Read(args[0])
		if err != nil {
			return err
		}
		set, notes, err := transfer.Convert(set, *photos)
		if c.warn(notes...); err != nil {
			return err
		}
		return c.writeSet(ctx, set, format, to.path)
	})
	return command
}

func (c *console) writeSet(ctx context.Context, set *annotation.Set, format formats.Format, target string) error {
	written, err := transfer.Write(ctx, set, format, target)
	if c.warn(written.Notes...); err == nil {
		c.say("wrote %s and %s to %s", words.Count(written.Photos, "photo"), words.Count(written.Boxes, "box"), target)
	}
	return err
}
