package deployer

import "testing"

func TestCheckVersion(t *testing.T) {
	for gitVersion, accepted := range map[string]bool{
		"v1.20.1": false, "v1.9.11-gke.2": false,
		"v1.21.0": true, "v1.30.0": true, "v1.34.1-eks-113cf36": true, "v0.0.0-master+$Format:%H$": true, "": true,
	} {
		if err := checkVersion(gitVersion); (err == nil) != accepted {
			t.Errorf("%q gives %v", gitVersion, err)
		}
	}
}
