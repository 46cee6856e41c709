package device

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/earmark/earmark/detector/onnx"
)

// rememberFor lets a new driver or card get its trial before long.
const rememberFor = 30 * 24 * time.Hour

// winnerPath is in the user's cache. Losing or damaging the file only costs another trial,
// so nothing here reports an error.
func winnerPath(model string) string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	host, _ := os.Hostname()
	library, _ := onnx.Load()
	key := sha256.Sum256(fmt.Appendln(nil, model, host, library))
	return filepath.Join(cache, "earmark", fmt.Sprintf("device-%x.json", key[:8]))
}

func recall(model string) (status Status, known bool) {
	path := winnerPath(model)
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > rememberFor {
		return status, false
	}
	text, _ := os.ReadFile(path)
	known = json.Unmarshal(text, &status) == nil && status.Provider != ""
	return Status{Provider: status.Provider, Reason: "as measured before; " + status.Reason}, known
}

func remember(model string, status Status) {
	path := winnerPath(model)
	if text, err := json.Marshal(status); err == nil && path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, text, 0o600)
	}
}

func forget(model string) { _ = os.Remove(winnerPath(model)) }
