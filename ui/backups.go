package ui

import (
	"context"
	"time"

	"github.com/earmark/earmark/internal/backup"
	"github.com/earmark/earmark/internal/words"
	"github.com/earmark/earmark/storage"
	"github.com/earmark/earmark/ui/kit"
)

// A backup is brought up to date every so often, and at once while the session cannot be saved.
const backUpEvery, backUpUnsaved = 3 * time.Minute, 3 * time.Second

func (w *workspace) keepBackups() {
	for due := time.Now().Add(backUpEvery); ; {
		select {
		case <-w.life.Done():
			return
		case <-time.After(backUpUnsaved):
		}
		if time.Now().Before(due) && w.session.State().SaveError == nil {
			continue
		}
		due = time.Now().Add(backUpEvery)
		if err := w.backups.Keep(); err != nil {
			w.post(func() { w.banners.show("backup", words.Sentence(err.Error())) })
		}
	}
}

// offerRestore is the way forward from a damaged database.
func (a *App) offerRestore(folder string) {
	var latest *backup.Backup
	verb, text := "Start again", "This computer has no backup of it. If you have a copy of the folder, cancel and open that. Otherwise you can start again with the same photos."
	if backups := backup.List(folder); len(backups) > 0 {
		latest = &backups[0]
		verb, text = "Restore the backup", "There is a backup from "+latest.When()+"."
	}
	text = storage.FileName + " in " + folder + " cannot be read. " + text + " The damaged file is renamed, not deleted."
	a.Ask("The session is damaged", verb, kit.Paragraph(text), func() error {
		a.Post(func() {
			a.Work("Setting the damaged file aside", func(context.Context, func(int, int)) (func(), error) {
				_, err := backup.Restore(folder, latest)
				return func() { a.open(folder) }, err
			})
		})
		return nil
	})
}
