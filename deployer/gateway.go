package deployer

import (
	"context"
	"fmt"
	"net"
)

// ListenGateway binds the one address at which the controller can reach this machine, and returns
// the URL that the controller must use.
func (c *Cluster) ListenGateway(ctx context.Context) (net.Listener, string, error) {
	host, port, err := net.SplitHostPort(c.opts.GatewayAddress)
	if err != nil {
		host, port = c.opts.GatewayAddress, "0"
	}
	if host == "" {
		host, err = c.findHostAddress(ctx)
		if err != nil {
			return nil, "", err
		}
	}
	bind := host
	// An address that is not this machine's is that of a virtual machine or a tunnel, which forwards to loopback.
	if !canBind(ctx, host) {
		bind = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(bind, port))
	if err != nil {
		return nil, "", fmt.Errorf("opening the gateway: %w", err)
	}
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return listener, "http://" + net.JoinHostPort(host, port), nil
}

// findHostAddress returns the address at which the controller reaches this machine.
func (c *Cluster) findHostAddress(ctx context.Context) (string, error) {
	if c.Mode == "local" {
		return "127.0.0.1", nil
	}
	bridge, err := c.kind.BridgeAddress(ctx)
	if err != nil {
		return "", err
	}
	if canBind(ctx, bridge) {
		return bridge, nil
	}
	return c.kind.HostAlias(ctx)
}

func canBind(ctx context.Context, host string) bool {
	if host == "" {
		return false
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return false
	}
	_ = listener.Close()
	return true
}
