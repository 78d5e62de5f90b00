package cache

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

const sealSuffix = ".sum"

// Seal records what a file in the cache holds now, for Intact.
func Seal(path string) error {
	sum, err := checksum(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path+sealSuffix, []byte(sum), 0o644)
}

// Intact reports whether a file is as it was when it was sealed. A full disk, a power cut or
// a cleaner of caches can leave it truncated or missing.
func Intact(path string) bool {
	sealed, err := os.ReadFile(path + sealSuffix)
	if err != nil {
		return false
	}
	sum, err := checksum(path)
	return err == nil && sum == string(sealed)
}

// checksum is a CRC, because it is against accidents, and every run reads 200 MB with it.
func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	crc := crc32.NewIEEE()
	size, err := io.Copy(crc, file)
	executable := info.Mode()&0o100 != 0
	return fmt.Sprintf("crc32=%08x size=%d executable=%t\n", crc.Sum32(), size, executable), err
}
