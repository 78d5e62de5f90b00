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
	found := host == ""
	switch {
	case !found:
	case c.Mode == "local":
		host = "127.0.0.1"
	default:
		if host, err = c.kind.BridgeAddress(ctx); err != nil {
			return nil, "", err
		}
	}
	bind := host
	// An address that is not ours is that of a virtual machine or a tunnel, which forwards to loopback.
	if !isOurs(ctx, host) {
		if bind = "127.0.0.1"; found {
			if host, err = c.kind.HostAlias(ctx); err != nil {
				return nil, "", err
			}
		}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(bind, port))
	if err != nil {
		return nil, "", fmt.Errorf("opening the gateway: %w", err)
	}
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return listener, "http://" + net.JoinHostPort(host, port), nil
}

func isOurs(ctx context.Context, host string) bool {
	if host == "" {
		return false
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, "0"))
	if err == nil {
		_ = listener.Close()
	}
	return err == nil
}
