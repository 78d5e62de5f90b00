# The jobs' cluster has the shape of the one that ACK's own kind jobs use. The image has this file as /etc/ackdrift/kind.yaml.
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
  - role: control-plane
  - role: worker
# The systemd cgroup driver fails in Docker-in-Docker on the cgroup v1 hosts of ACK's Prow.
# The kubelet and containerd must agree on the other one.
kubeadmConfigPatches:
  - |
    kind: KubeletConfiguration
    cgroupDriver: cgroupfs
containerdConfigPatches:
  - |
    [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
    SystemdCgroup = false
