package main

import (
	"fmt"
	"net/netip"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/yamldoc"
)

func newSimulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate [SCENARIO|-]",
		Short: "Serve a simulated Google Cloud on loopback",
		Long: `Serve a simulated Google Cloud on loopback, until interrupted.

Without a scenario file it is the cloud that --demo uses. Point other commands
at it with the --gcp-endpoint that it prints.`,
		Example: "  obtain simulate examples/scenarios/h100-shortfall.yaml --listen 127.0.0.1:8085",
		Args:    cobra.MaximumNArgs(1),
	}
	listen := cmd.Flags().String("listen", "127.0.0.1:0", "loopback `address`; port 0 takes a free one")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// Clients send credentials to any endpoint but a loopback one.
		if address, err := netip.ParseAddrPort(*listen); err != nil || !address.Addr().IsLoopback() {
			return input.Bad("--listen", "want a loopback address and a port, such as 127.0.0.1:8085, got %q", input.Clip(*listen))
		}
		scenario, err := readScenario(cmd, args)
		if err != nil {
			return err
		}
		cloud, err := simulator.Start(scenario, *listen)
		if err != nil {
			return err
		}
		cloud.StopLogging()
		cmd.PrintErrln("Simulating Google Cloud until interrupted. Give other commands:")
		fmt.Fprintln(cmd.OutOrStdout(), "--gcp-endpoint", cloud.URL)
		<-cmd.Context().Done()
		return cloud.Close()
	}
	return cmd
}

func readScenario(cmd *cobra.Command, args []string) (*simulator.Scenario, error) {
	if len(args) == 0 {
		return simulator.Demo(), nil
	}
	data, err := readFile(cmd, args[0], yamldoc.MaxBytes)
	if err != nil {
		return nil, err
	}
	return simulator.Load(data)
}
