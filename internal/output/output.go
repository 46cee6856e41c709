// Package output writes files and folders beside their targets and renames them into place,
// so that a failure never spoils what was there. It will not replace a photo, a session,
// or a folder that Earmark did not write.
package output

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/photo"
	"github.com/earmark/earmark/storage"
)

// File replaces a file with what write writes.
func File(target string, write func(io.Writer) error) error {
	return describe(target, replaceFile(resolve(target), write))
}

// Check says early why File or Folder would refuse a target, before long work is done for it.
func Check(target string, isFolder bool) error {
	if isFolder {
		return describe(target, checkFolder(resolve(target)))
	}
	return describe(target, checkFile(resolve(target)))
}

func checkFile(target string) error {
	if annotation.HasPhotoExtension(target) || strings.EqualFold(filepath.Base(target), storage.FileName) {
		return errors.New("that is the name of a photo or a session; choose another")
	}
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		return errors.New("it is a folder; give the name of a file")
	}
	return nil
}

func replaceFile(target string, write func(io.Writer) error) error {
	if err := checkFile(target); err != nil {
		return err
	}
	old, err := os.Stat(target)
	if err == nil && old.Mode()&(fs.ModeDevice|fs.ModeNamedPipe) != 0 { // such as /dev/stdout
		return create(target, write, false)
	}
	draft := beside(target)
	defer os.Remove(draft)
	if err := create(draft, write, true); err != nil {
		return err
	}
	if old != nil {
		_ = os.Chmod(draft, old.Mode().Perm()) // memory cards have no permissions
	}
	if err := os.Rename(draft, target); err != nil {
		return fmt.Errorf("%w; if it is open in Excel or another program, close it there", errors.Unwrap(err))
	}
	return nil
}

func checkFolder(target string) error {
	entries, err := os.ReadDir(target)
	has := func(name string) bool { _, err := os.Lstat(filepath.Join(target, name)); return err == nil }
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case len(entries) > 0 && !has(photo.ExportMark):
		return errors.New("the folder holds files that Earmark did not write; choose a new or empty folder")
	default:
		return checkUntouched(target)
	}
}

// checkUntouched protects whatever was saved into an earlier export, such as a session or
// corrected labels. The mark is written last, so anything newer came afterwards.
func checkUntouched(target string) error {
	mark, err := os.Stat(filepath.Join(target, photo.ExportMark))
	if err != nil {
		return nil //nolint:nilerr // the folder is empty
	}
	return filepath.WalkDir(target, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || d.Name()[0] == '.' || filepath.Ext(path) == ".cache" {
			return err
		}
		if info, err := d.Info(); d.Name() == storage.FileName || err == nil && info.ModTime().After(mark.ModTime()) {
			return fmt.Errorf("%s was saved there after the last export and would be lost; choose another folder", d.Name())
		}
		return nil
	})
}

// Folder replaces a folder with one that fill fills.
func Folder(target string, fill func(folder string) error) error {
	return describe(target, replaceFolder(resolve(target), fill))
}

func replaceFolder(target string, fill func(string) error) error {
	if err := checkFolder(target); err != nil {
		return err
	}
	draft, old := beside(target), beside(target)
	defer os.RemoveAll(draft)
	if err := fill(draft); err != nil {
		return err
	}
	if err := Put(filepath.Join(draft, photo.ExportMark), []byte("Written by Earmark, which may replace this folder.\n")); err != nil {
		return err
	}
	if err := os.Rename(target, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(draft, target); err != nil {
		_ = os.Rename(old, target)
		return err
	}
	return os.RemoveAll(old)
}

// Create writes a new file within a folder that is being filled.
func Create(path string, write func(io.Writer) error) error { return create(path, write, false) }

// Put is Create for content that is ready.
func Put(path string, content []byte) error {
	return Create(path, func(w io.Writer) error { _, err := w.Write(content); return err })
}

// create leaves permissions to the user's umask: exports are for sharing.
func create(path string, write func(io.Writer) error, durable bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err = cmp.Or(write(buffered), buffered.Flush()); err == nil && durable {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

func beside(target string) string {
	return filepath.Join(filepath.Dir(target), ".earmark-"+rand.Text()[:10])
}

// resolve follows links, so that the file a link points to is replaced and not the link.
func resolve(target string) string {
	if actual, err := filepath.EvalSymlinks(target); err == nil {
		target = actual
	}
	if absolute, err := filepath.Abs(target); err == nil {
		target = absolute
	}
	return target
}

func describe(target string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := err.(*fs.PathError); ok { //nolint:errorlint // only to drop the draft's name
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", target, err)
}

// Copy replaces a file with a copy of another.
func Copy(source, target string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	return File(target, func(w io.Writer) error { _, err := io.Copy(w, file); return err })
}
