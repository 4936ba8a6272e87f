package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Timeout is how long a destination has to answer.
const Timeout = 15 * time.Second

// Message is one piece of news, in the form for each type of destination.
type Message struct {
	// ID is the same on every attempt, so that a receiver can drop repeats.
	ID string `json:"id"`
	// Payload is a webhook's body, and Text is for Slack.
	Payload json.RawMessage `json:"payload"`
	Text    string          `json:"text"`
}

// StatusError is an answer other than 2xx.
type StatusError int

func (e StatusError) Error() string { return fmt.Sprintf("the destination answered %d", int(e)) }

// Send makes one attempt. It follows no redirect, and its error holds neither
// the secret nor the path of the address.
func (d Destination) Send(ctx context.Context, m Message) error {
	address, err := d.address()
	if err != nil {
		return err
	}
	body, header := []byte(m.Payload), http.Header{"Content-Type": {"application/json"}, "User-Agent": {"obtain"}}
	if d.Type == Slack {
		body, err = slackBody(m.Text)
	} else {
		err = d.sign(header, m)
	}
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = header
	client := http.Client{Timeout: Timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return StatusError(response.StatusCode)
	}
	return nil
}

func (d Destination) sign(header http.Header, m Message) error {
	signers, err := d.signers()
	if err != nil {
		return err
	}
	now, signatures := time.Now(), make([]string, len(signers))
	for i, signer := range signers {
		if signatures[i], err = signer.Sign(m.ID, now, m.Payload); err != nil {
			return err
		}
	}
	header.Set(standardwebhooks.HeaderWebhookID, m.ID)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return nil
}

// slackBody turns formatting off, and escapes the characters with which text
// could still mention someone or disguise a link.
func slackBody(text string) ([]byte, error) {
	escaped := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	return json.Marshal(map[string]any{"text": escaped, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
}
