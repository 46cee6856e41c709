package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/earmark/earmark/internal/testkit"
)

func TestAFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	folder := t.TempDir()
	target := testkit.Write(t, folder, "labels.csv", "old")
	testkit.Fails(t, File(target, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		return errors.New("disk full")
	}), "labels.csv", "disk full")
	entries, _ := os.ReadDir(folder)
	testkit.Equal(t, "files", len(entries), 1)
	testkit.Equal(t, "content", string(testkit.Read(t, target)), "old")
}

func TestPhotosSessionsAndOtherFoldersAreNeverReplaced(t *testing.T) {
	folder := testkit.Folder(t, "a.JPG")
	testkit.Fails(t, Check(filepath.Join(folder, "a.JPG"), false), "photo")
	testkit.Fails(t, Check(filepath.Join(folder, "earmark.db"), false), "session")
	testkit.Fails(t, Folder(folder, func(string) error { return nil }), "did not write")
}

func TestAnEarlierExportIsReplacedUnlessWorkWasSavedInIt(t *testing.T) {
	target := filepath.Join(t.TempDir(), "out")
	export := func(name string) error {
		return Folder(target, func(folder string) error { return Put(filepath.Join(folder, name), nil) })
	}
	testkit.Must(t, export("first.txt"))
	testkit.Must(t, export("second.txt"))
	_, err := os.Stat(filepath.Join(target, "first.txt"))
	testkit.Equal(t, "the old file has gone", errors.Is(err, os.ErrNotExist), true)
	testkit.Must(t, os.Chtimes(filepath.Join(target, "second.txt"), time.Time{}, time.Now().Add(time.Hour)))
	testkit.Fails(t, export("third.txt"), "second.txt", "would be lost")
}

func TestATargetThatAnotherProgramHoldsGetsAMessage(t *testing.T) {
	target := filepath.Join(t.TempDir(), "counts.csv")
	err := File(target, func(io.Writer) error { return os.MkdirAll(filepath.Join(target, "held"), 0o750) }) // so the rename fails
	testkit.Fails(t, err, "counts.csv", "open in Excel")
}
