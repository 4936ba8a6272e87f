package access

import (
	"crypto/rand"
	"strings"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/input"
)

// tokenPrefix lets secret scanners recognise a token that has leaked.
const tokenPrefix = "obtain_"

// NewToken makes an API token: the secret for its holder, and the entry for
// the server's configuration. With 128 random bits, a fast hash is enough.
func NewToken(name string) (secret string, entry Token, err error) {
	if name = strings.ToLower(name); !tokenName.MatchString(name) {
		return "", Token{}, input.Bad("name", tokenNameRule)
	}
	secret = tokenPrefix + rand.Text()
	return secret, Token{Name: name, SHA256: evidence.Digest([]byte(secret))}, nil
}
