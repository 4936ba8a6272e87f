package login

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.com/obtain/internal/access"
)

// maxCookieBytes is the most that browsers keep. They drop a longer one in silence.
const maxCookieBytes = 4096

// jar keeps values in cookies that only servers with the same configuration
// can read or make, so that replicas share no other state.
type jar struct {
	aead   cipher.AEAD
	secure bool
	now    func() time.Time
}

func newJar(config Config) jar {
	// None of these can fail with a key of this size.
	key, _ := hkdf.Key(sha256.New, []byte(config.secret), nil, "obtain cookies for "+config.URL, 32)
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return jar{aead: aead, secure: strings.HasPrefix(config.URL, "https:"), now: time.Now}
}

type dated struct {
	Expires time.Time `json:"expires"`
	Value   any       `json:"value"`
}

func (j jar) cookie(name string) *http.Cookie {
	if j.secure {
		name = "__Host-" + name // No other subdomain can then set it.
	}
	// Strict would leave it out of the return from the issuer, and of links in chat.
	return &http.Cookie{Name: name, Path: "/", Secure: j.secure, HttpOnly: true, SameSite: http.SameSiteLaxMode}
}

func (j jar) put(w http.ResponseWriter, name string, value any, lifetime time.Duration) error {
	data, err := json.Marshal(dated{j.now().Add(lifetime), value})
	if err != nil {
		return err
	}
	c := j.cookie(name)
	c.Value, c.MaxAge = base64.RawURLEncoding.EncodeToString(j.aead.Seal(nil, nil, data, []byte(name))), int(lifetime.Seconds())
	if len(c.Name)+len(c.Value) > maxCookieBytes {
		return fmt.Errorf("%w: this account is in more of the groups with a role than a cookie can hold", access.ErrForbidden)
	}
	http.SetCookie(w, c)
	return nil
}

// get reports whether the request has a value under this name, intact and in date.
func (j jar) get(r *http.Request, name string, target any) bool {
	c, err := r.Cookie(j.cookie(name).Name)
	if err != nil {
		return false
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(c.Value)
	data, err := j.aead.Open(nil, nil, sealed, []byte(name))
	kept := dated{Value: target}
	return err == nil && json.Unmarshal(data, &kept) == nil && j.now().Before(kept.Expires)
}

func (j jar) remove(w http.ResponseWriter, name string) {
	c := j.cookie(name)
	c.MaxAge = -1
	http.SetCookie(w, c)
}
