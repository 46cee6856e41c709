package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/earmark/earmark/internal/backup"
	"github.com/earmark/earmark/internal/merge"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/words"
)

func mergeCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "merge FOLDER COPY",
		Short: "Bring another copy's work into a session",
		Long:  "COPY is a folder or its .db file, and is not changed. Photos that both have changed are listed and left, unless --prefer says whose to keep.",
		Example: `  earmark merge photos/ laptop2/photos/
  earmark merge photos/ photos/earmark-LAPTOP.db --prefer theirs`,
		Args: cobra.ExactArgs(2),
	}
	prefer := ""
	command.Flags().Var(oneOf(&prefer, "mine", "theirs"), "prefer", "whose work to keep where both have changed a photo")
	command.RunE = c.action(func(_ context.Context, args []string) error {
		s, err := session.Open(args[0])
		if err != nil {
			return err
		}
		defer s.Abandon()
		plan, err := merge.Prepare(s, args[1])
		if err != nil {
			return err
		}
		for _, pair := range plan.Disputed {
			if pair.TakeTheirs = prefer == "theirs"; prefer == "" {
				c.warn(pair.Mine.Name + " was changed in both copies, and is left as it is here; choose with --prefer, or in the window")
			}
		}
		plan.Apply(s)
		if err := c.save(s); err != nil {
			return err
		}
		c.warn(plan.Notes...)
		c.say("%s; both copies had changed %s", plan.Summary(), words.Count(len(plan.Disputed), "photo"))
		return nil
	})
	return command
}

// save writes a command's edits, and a backup with them.
func (c *console) save(s *session.Session) error {
	if err := s.Flush(); err != nil {
		return err
	}
	if err := backup.NewKeeper(s).Keep(); err != nil {
		c.warn(err.Error())
	}
	return nil
}
