package watcher

import (
	"net/url"
	"strings"
	"time"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/notify"
)

// defaultMaxPerProject is how many active watches a project may have.
const defaultMaxPerProject = 1000

// Config is the watches section of the server's configuration. The zero Config
// sends no messages.
type Config struct {
	Destinations notify.Destinations `json:"destinations"`
	// BaseURL is where people reach the server. With it, messages link to their plan.
	BaseURL       string `json:"baseUrl"`
	MaxPerProject int    `json:"maxPerProject"`
	// RescueAfter is jobs.Options.RescueAfter.
	RescueAfter time.Duration `json:"rescueAfter"`
}

const destinationsPath = "watches.destinations"

// Check tidies the section's spelling and names its faults. It reads no secret.
func (c *Config) Check() input.Faults {
	faults := c.Destinations.Check(destinationsPath)
	c.BaseURL = strings.TrimRight(c.BaseURL, "/")
	if u, err := url.Parse(c.BaseURL); c.BaseURL != "" && (err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http") {
		faults.Add("watches.baseUrl", "want an address such as https://obtain.example.com")
	}
	if c.MaxPerProject < 0 {
		faults.Add("watches.maxPerProject", "must be at least 1; leave it out for the default")
	}
	if c.RescueAfter != 0 && c.RescueAfter < time.Second {
		faults.Add("watches.rescueAfter", "must be at least 1s; leave it out for the default")
	}
	return faults
}

// CheckSecrets names each destination's address or secret that cannot be used.
func (c *Config) CheckSecrets() error { return c.Destinations.CheckSecrets(destinationsPath).Err() }
