package daemon

import "net"

// FreeAddress returns a HOST:PORT on loopback at which nothing listens, for a program to listen at.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
