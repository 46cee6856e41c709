// Package backup keeps recent copies of each session's work under the user's settings folder,
// away from the photos, and puts one back in place of a damaged database.
package backup

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/earmark/earmark/internal/output"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/storage"
)

const (
	kept       = 5
	nameLayout = "2006-01-02 15.04.05.000"
	// unsavedEnd marks a backup with edits that never reached the session's own database.
	unsavedEnd = " unsaved.db"
)

// Backup is one copy.
type Backup struct {
	Path    string
	Made    time.Time
	Unsaved bool
}

// When is the time for a person to read.
func (b Backup) When() string { return b.Made.Format("2 January 2006, 15:04") }

// Folder is where a session's backups are.
func Folder(sessionFolder string) (string, error) {
	settings, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	absolute, err := filepath.Abs(sessionFolder)
	sum := sha256.Sum256([]byte(absolute))
	return filepath.Join(settings, "earmark", "backups", fmt.Sprintf("%.40s-%x", strings.Trim(filepath.Base(absolute), `/\`), sum[:6])), err
}

// List gives a session's backups, the latest first.
func List(sessionFolder string) (backups []Backup) {
	folder, err := Folder(sessionFolder)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range slices.Backward(entries) {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".db" {
			backups = append(backups, Backup{filepath.Join(folder, entry.Name()), info.ModTime(), strings.HasSuffix(entry.Name(), unsavedEnd)})
		}
	}
	return backups
}

// Keeper keeps one backup for each time that a session is opened and edited.
type Keeper struct {
	session *session.Session
	name    string

	mu   sync.Mutex
	last progress
}

// progress changes with each edit.
type progress struct {
	edits   int
	unsaved bool
}

// NewKeeper starts from the session as it is.
func NewKeeper(s *session.Session) *Keeper {
	return &Keeper{session: s, name: time.Now().UTC().Format(nameLayout)}
}

// Keep brings the backup up to date, if anything was edited since it last was.
func (k *Keeper) Keep() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	state := k.session.State()
	now := progress{state.Edits, state.SaveError != nil}
	if now == k.last || now.edits == 0 {
		return nil
	}
	folder, err := Folder(state.Folder)
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	path, other := filepath.Join(folder, k.name+".db"), filepath.Join(folder, k.name+unsavedEnd)
	if now.unsaved {
		path, other = other, path
	}
	if err == nil {
		err = storage.WriteCopy(path, k.session.Snapshot())
	}
	if err != nil {
		return fmt.Errorf("cannot keep a backup of the session: %w", err)
	}
	_ = os.Remove(other)
	k.last = now
	saved := slices.DeleteFunc(List(state.Folder), func(b Backup) bool { return b.Unsaved })
	for _, old := range saved[min(kept, len(saved)):] {
		_ = os.Remove(old.Path)
	}
	return nil
}

// Restore renames a folder's database, and puts a backup in its place unless that is nil.
// It gives the old one's new name, if there was one.
func Restore(sessionFolder string, backup *Backup) (aside string, err error) {
	lock, err := session.Lock(sessionFolder)
	if err != nil {
		return "", err
	}
	defer session.Unlock(lock)
	path := filepath.Join(sessionFolder, storage.FileName)
	draft := path + ".restoring"
	if backup != nil {
		defer os.Remove(draft)
		if err := output.Copy(backup.Path, draft); err != nil {
			return "", err
		}
	}
	aside = path + ".before " + time.Now().Format(nameLayout)
	if err := os.Rename(path, aside); errors.Is(err, fs.ErrNotExist) {
		aside = ""
	} else if err != nil {
		return "", err
	}
	_ = os.Rename(path+"-journal", path+".before-journal") // or SQLite would play it into the backup
	if backup != nil {
		err = os.Rename(draft, path)
	}
	return aside, err
}
