package dev.tidemark.job.collectors;

import static dev.tidemark.job.collectors.LabelMatcher.is;
import static dev.tidemark.job.collectors.LabelMatcher.isNot;

import dev.tidemark.models.series.Meter;
import dev.tidemark.models.series.Meter.Role;
import dev.tidemark.models.series.SeriesKey;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/**
 * The mapping presets: metric selectors that need no settings. A host's CPU is a percentage, a
 * pod's is in cores, and memory and disks are in bytes.
 */
public final class Presets {
  private static final Meter.Line SAME = Meter.Line.SAME;
  private static final Meter.Line NOTHING = Meter.Line.NOTHING;
  private static final Meter.Line ONE = new Meter.Line(0, 1);
  private static final Meter.Line HUNDRED = new Meter.Line(0, 100);
  private static final Meter.Line REST_OF_HUNDRED = new Meter.Line(-1, 100);
  private static final Meter USED = new Meter(SAME, SAME, false, false, 0, 2, Role.PART);
  private static final Meter AVAILABLE =
      new Meter(new Meter.Line(-1, 0), NOTHING, false, false, 0, 2, Role.PART);

  /** File systems that are in memory, read-only or a container's. */
  private static final String VIRTUAL_DISKS =
      "tmpfs|devtmpfs|devfs|ramfs|overlay|aufs|squashfs|iso9660|nsfs|autofs|efivarfs|fuse\\..*";

  /** No mount point, or one that comes and goes with pods and sessions. */
  private static final String PASSING_MOUNTS =
      "|/(run|proc|sys|dev|snap)(/.*)?|/var/lib/(kubelet|docker|containerd|containers)/.*|/etc/(hosts|hostname|resolv\\.conf)";

  /** cAdvisor also reports each pod's own cgroup and its pause container. */
  private static final LabelMatcher[] CONTAINERS = {isNot("container", "|POD"), isNot("pod", "")};

  private static final LabelMatcher[] OTLP_CONTAINERS = {
    isNot("k8s.container.name", ""), isNot("k8s.pod.name", "")
  };

  /** A pod without an owner has the kind &lt;none&gt;, or none. */
  private static final LabelMatcher[] CONTROLLERS = {
    is("owner_kind", "\\w+"), is("owner_is_controller", "true|")
  };

  // Only these labels make parts, so that a second scraper's copy counts once.
  private static final List<String> POD_PARTS = List.of("container", "k8s.container.name", "cpu");
  private static final List<String> HOST_PARTS =
      List.of("cpu", "cpu.logical_number", "state", "mode", "cpu.mode");

  private static final String FROM_CADVISOR = ". It comes from the kubelet's /metrics/cadvisor";

  public static final List<Pick> HOSTS =
      List.of(
          host("system.cpu.time", "cpu", Meter.share(NOTHING, SAME, 0), is("state", "idle")),
          host("system.cpu.time", "cpu", Meter.share(SAME, SAME, 0), isNot("state", "|idle")),
          host("system.cpu.time", "cpu", Meter.share(NOTHING, SAME, 0), is("cpu.mode", "idle")),
          host("system.cpu.time", "cpu", Meter.share(SAME, SAME, 0), isNot("cpu.mode", "|idle")),
          host(
              "system.cpu.utilization",
              "cpu",
              Meter.share(new Meter.Line(-1, 1), ONE, 1),
              is("state", "idle")),
          host("system.memory.usage", "memory", USED, is("state", "used")),
          // The slabs are already among the used and the cached.
          host(
              "system.memory.usage",
              "memory",
              Meter.CAPACITY,
              is("state", "free|buffered|cached|inactive")),
          // Since collector 0.137 the used includes some of the cached, so the states add up to too
          // much.
          host("system.memory.limit", "memory", Meter.of(Role.TOTAL)),
          host(
              "cpu.usage_idle",
              "cpu",
              Meter.share(REST_OF_HUNDRED, HUNDRED, 0),
              is("cpu", "cpu-total|")),
          host(
              "cpu.usage_idle",
              "cpu",
              Meter.share(REST_OF_HUNDRED, HUNDRED, 1),
              is("cpu", "cpu\\d+")),
          host("mem.used", "memory", Meter.PLAIN),
          host("mem.total", "memory", Meter.CAPACITY),
          host("mem.used_percent", "memory", Meter.share(SAME, HUNDRED, 1)),
          host("node_cpu_seconds_total", "cpu", Meter.share(NOTHING, SAME, 0), is("mode", "idle"))
              .orElse("hosts have no CPU series"),
          host("node_cpu_seconds_total", "cpu", Meter.share(SAME, SAME, 0), isNot("mode", "|idle")),
          host("node_memory_MemTotal_bytes", "memory", USED).orElse("hosts have no memory series"),
          host("node_memory_MemAvailable_bytes", "memory", AVAILABLE)
              .orElse("hosts have no memory series"),
          host("system.cpu.total.norm.pct", "cpu", Meter.share(SAME, ONE, 0)),
          host(
              "system.cpu.total.pct",
              "cpu",
              new Meter(SAME, NOTHING, false, true, 1, 2, Role.PART)),
          host("system.cpu.cores", "cpu", new Meter(NOTHING, SAME, false, true, 1, 2, Role.PART)),
          host("system.memory.actual.used.bytes", "memory", Meter.PLAIN),
          host("system.memory.total", "memory", Meter.CAPACITY),
          host("system.memory.actual.used.pct", "memory", Meter.share(SAME, ONE, 1)),
          disk("system.filesystem.usage", "mountpoint", "type", USED, is("state", "used")),
          disk(
              "system.filesystem.usage", "mountpoint", "type", Meter.CAPACITY, is("state", "free")),
          disk("disk.used", "path", "fstype", USED),
          disk("disk.free", "path", "fstype", Meter.CAPACITY),
          disk("disk.used_percent", "path", "fstype", Meter.share(SAME, HUNDRED, 1)),
          disk("node_filesystem_size_bytes", "mountpoint", "fstype", USED),
          disk("node_filesystem_avail_bytes", "mountpoint", "fstype", AVAILABLE),
          disk(
              "system.filesystem.used.bytes",
              "system.filesystem.mount_point",
              "system.filesystem.type",
              USED),
          disk(
              "system.filesystem.available",
              "system.filesystem.mount_point",
              "system.filesystem.type",
              Meter.CAPACITY));

  public static final List<Pick> KUBERNETES =
      List.of(
          pod("container.cpu.usage", "cpu", use(-2), OTLP_CONTAINERS),
          pod("container.cpu.time", "cpu", use(-1), OTLP_CONTAINERS),
          pod("container.memory.working_set", "memory", use(-1), OTLP_CONTAINERS),
          pod("k8s.pod.cpu.usage", "cpu", Meter.PLAIN),
          pod("k8s.pod.cpu.time", "cpu", use(1)),
          pod("k8s.pod.memory.working_set", "memory", Meter.PLAIN),
          pod("k8s.container.cpu_request", "cpu", Meter.CAPACITY),
          pod("k8s.container.memory_request", "memory", Meter.CAPACITY),
          pod("k8s.container.cpu_limit", "cpu", Meter.of(Role.LIMIT)),
          pod("k8s.container.ready", "cpu", Meter.of(Role.READY)),
          // The kubelet sends CPU from two endpoints, and only cAdvisor's has the label cpu.
          pod(
              "container_cpu_usage_seconds_total",
              "cpu",
              use(2),
              ArrayUtils.add(CONTAINERS, isNot("cpu", ""))),
          pod("container_cpu_usage_seconds_total", "cpu", use(3), CONTAINERS)
              .orElse("pods get no decisions" + FROM_CADVISOR),
          pod("container_memory_working_set_bytes", "memory", use(2), CONTAINERS)
              .orElse("there is no advice on memory" + FROM_CADVISOR),
          pod("container_cpu_cfs_periods_total", "cpu", Meter.of(Role.PERIODS), CONTAINERS),
          pod(
                  "container_cpu_cfs_throttled_periods_total",
                  "cpu",
                  Meter.of(Role.THROTTLED_PERIODS),
                  CONTAINERS)
              .orElse("saturation is told from CPU limits alone"),
          ofResource("kube_pod_container_resource_requests", "cpu", Meter.CAPACITY)
              .orElse(
                  "pods get no decisions unless capacity.unit is set. It comes from kube-state-metrics 2"),
          ofResource("kube_pod_container_resource_requests", "memory", Meter.CAPACITY),
          ofResource(
              "kube_pod_init_container_resource_requests", "cpu", Meter.of(Role.INIT_REQUEST)),
          ofResource(
              "kube_pod_init_container_resource_requests", "memory", Meter.of(Role.INIT_REQUEST)),
          ofResource("kube_pod_container_resource_limits", "cpu", Meter.of(Role.LIMIT)),
          pod("kube_pod_status_ready", "cpu", Meter.of(Role.READY), is("condition", "true"))
              .orElse("starting pods are told by their use alone"),
          pod("kube_pod_owner", "cpu", Meter.of(Role.OWNER), CONTROLLERS)
              .orElse(
                  "workloads are guessed from pods' names, and a DaemonSet can't be told apart"),
          pod("kube_pod_owner", "memory", Meter.of(Role.OWNER), CONTROLLERS));

  private Presets() {}

  private static Meter use(int rank) {
    return new Meter(SAME, NOTHING, false, false, rank, 1, Role.PART);
  }

  private static Pick ofResource(String metric, String resource, Meter meter) {
    return pod(metric, resource, meter, is("resource", resource));
  }

  private static Pick disk(
      String metric, String mountLabel, String typeLabel, Meter meter, LabelMatcher... where) {
    List<LabelMatcher> all =
        List.of(
            ArrayUtils.addAll(
                where, isNot(mountLabel, PASSING_MOUNTS), isNot(typeLabel, VIRTUAL_DISKS)));
    return new Pick(
        metric, all, SeriesKey.DISK, List.of("state"), meter, false, "", false, "", mountLabel, "");
  }

  private static Pick host(String metric, String resource, Meter meter, LabelMatcher... where) {
    return new Pick(
        metric, List.of(where), resource, HOST_PARTS, meter, null, "", false, "", "", "");
  }

  private static Pick pod(String metric, String resource, Meter meter, LabelMatcher... where) {
    return new Pick(metric, List.of(where), resource, POD_PARTS, meter, null, "", true, "", "", "");
  }
}
