package dev.tidemark.job.collectors;

import dev.tidemark.models.series.Meter;
import dev.tidemark.models.series.Meter.Role;
import dev.tidemark.models.series.SeriesKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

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

  /** Not the file systems that are in memory, read-only or a container's. */
  private static final String DISK_TYPES =
      "(?!(tmpfs|devtmpfs|devfs|ramfs|overlay|aufs|squashfs|iso9660|nsfs|autofs|efivarfs|fuse\\..*)$).*";

  /** Nor the mounts that come and go with pods and sessions. */
  private static final String MOUNT_POINTS =
      "(?!/(run|proc|sys|dev|snap)(/|$)|/var/lib/(kubelet|docker|containerd|containers)/|/etc/(hosts|hostname|resolv\\.conf)$).+";

  private static final String NOT_PAUSE = "(?!POD$).+";
  private static final String NOT_IDLE = "(?!idle$).+";

  /** cAdvisor also reports each pod's own cgroup and its pause container. */
  private static final Map<String, String> CONTAINERS = Map.of("container", NOT_PAUSE, "pod", ".+");

  private static final Map<String, String> OTLP_CONTAINERS =
      Map.of("k8s.container.name", ".+", "k8s.pod.name", ".+");

  /** A pod without an owner has the kind &lt;none&gt;, or none. */
  private static final Map<String, String> CONTROLLERS =
      Map.of("owner_kind", "\\w+", "owner_is_controller", "true|");

  public static final List<Pick> HOSTS =
      List.of(
          host("system.cpu.time", "cpu", "state", "idle", Meter.share(NOTHING, SAME, 0)),
          host("system.cpu.time", "cpu", "state", NOT_IDLE, Meter.share(SAME, SAME, 0)),
          host("system.cpu.time", "cpu", "cpu.mode", "idle", Meter.share(NOTHING, SAME, 0)),
          host("system.cpu.time", "cpu", "cpu.mode", NOT_IDLE, Meter.share(SAME, SAME, 0)),
          host(
              "system.cpu.utilization",
              "cpu",
              "state",
              "idle",
              Meter.share(new Meter.Line(-1, 1), ONE, 1)),
          host("system.memory.usage", "memory", "state", "used", USED),
          // The slabs are already among the used and the cached.
          host(
              "system.memory.usage",
              "memory",
              "state",
              "free|buffered|cached|inactive",
              Meter.CAPACITY),
          // Since collector 0.137 the used includes some of the cached, so the states add up to too
          // much.
          host("system.memory.limit", "memory", Meter.of(Role.TOTAL)),
          host(
              "cpu.usage_idle",
              "cpu",
              "cpu",
              "cpu-total|",
              Meter.share(REST_OF_HUNDRED, HUNDRED, 0)),
          host("cpu.usage_idle", "cpu", "cpu", "cpu\\d+", Meter.share(REST_OF_HUNDRED, HUNDRED, 1)),
          host("mem.used", "memory", Meter.PLAIN),
          host("mem.total", "memory", Meter.CAPACITY),
          host("mem.used_percent", "memory", Meter.share(SAME, HUNDRED, 1)),
          host("node_cpu_seconds_total", "cpu", "mode", "idle", Meter.share(NOTHING, SAME, 0)),
          host("node_cpu_seconds_total", "cpu", "mode", NOT_IDLE, Meter.share(SAME, SAME, 0)),
          host("node_memory_MemTotal_bytes", "memory", USED),
          host("node_memory_MemAvailable_bytes", "memory", AVAILABLE),
          host("system.cpu.total.norm.pct", "cpu", Meter.share(SAME, ONE, 0)),
          host(
              "system.cpu.total.pct",
              "cpu",
              new Meter(SAME, NOTHING, false, true, 1, 2, Role.PART)),
          host("system.cpu.cores", "cpu", new Meter(NOTHING, SAME, false, true, 1, 2, Role.PART)),
          host("system.memory.actual.used.bytes", "memory", Meter.PLAIN),
          host("system.memory.total", "memory", Meter.CAPACITY),
          host("system.memory.actual.used.pct", "memory", Meter.share(SAME, ONE, 1)),
          disk("system.filesystem.usage", "mountpoint", "type", Map.of("state", "used"), USED),
          disk(
              "system.filesystem.usage",
              "mountpoint",
              "type",
              Map.of("state", "free"),
              Meter.CAPACITY),
          disk("disk.used", "path", "fstype", Map.of(), USED),
          disk("disk.free", "path", "fstype", Map.of(), Meter.CAPACITY),
          disk("disk.used_percent", "path", "fstype", Map.of(), Meter.share(SAME, HUNDRED, 1)),
          disk("node_filesystem_size_bytes", "mountpoint", "fstype", Map.of(), USED),
          disk("node_filesystem_avail_bytes", "mountpoint", "fstype", Map.of(), AVAILABLE),
          disk(
              "system.filesystem.used.bytes",
              "system.filesystem.mount_point",
              "system.filesystem.type",
              Map.of(),
              USED),
          disk(
              "system.filesystem.available",
              "system.filesystem.mount_point",
              "system.filesystem.type",
              Map.of(),
              Meter.CAPACITY));

  public static final List<Pick> KUBERNETES =
      List.of(
          pod("container.cpu.usage", "cpu", OTLP_CONTAINERS, use(-2)),
          pod("container.cpu.time", "cpu", OTLP_CONTAINERS, use(-1)),
          pod("container.memory.working_set", "memory", OTLP_CONTAINERS, use(-1)),
          pod("k8s.pod.cpu.usage", "cpu", Map.of(), Meter.PLAIN),
          pod("k8s.pod.cpu.time", "cpu", Map.of(), use(1)),
          pod("k8s.pod.memory.working_set", "memory", Map.of(), Meter.PLAIN),
          pod("k8s.container.cpu_request", "cpu", Map.of(), Meter.CAPACITY),
          pod("k8s.container.memory_request", "memory", Map.of(), Meter.CAPACITY),
          pod("k8s.container.cpu_limit", "cpu", Map.of(), Meter.of(Role.LIMIT)),
          pod("k8s.container.ready", "cpu", Map.of(), Meter.of(Role.READY)),
          // The kubelet sends CPU from two endpoints, and only cAdvisor's has the label cpu.
          pod(
              "container_cpu_usage_seconds_total",
              "cpu",
              Map.of("container", NOT_PAUSE, "pod", ".+", "cpu", ".+"),
              use(2)),
          pod("container_cpu_usage_seconds_total", "cpu", CONTAINERS, use(3)),
          pod("container_memory_working_set_bytes", "memory", CONTAINERS, use(2)),
          pod("container_cpu_cfs_periods_total", "cpu", CONTAINERS, Meter.of(Role.PERIODS)),
          pod(
              "container_cpu_cfs_throttled_periods_total",
              "cpu",
              CONTAINERS,
              Meter.of(Role.THROTTLED_PERIODS)),
          ofResource("kube_pod_container_resource_requests", "cpu", Meter.CAPACITY),
          ofResource("kube_pod_container_resource_requests", "memory", Meter.CAPACITY),
          ofResource(
              "kube_pod_init_container_resource_requests", "cpu", Meter.of(Role.INIT_REQUEST)),
          ofResource(
              "kube_pod_init_container_resource_requests", "memory", Meter.of(Role.INIT_REQUEST)),
          ofResource("kube_pod_container_resource_limits", "cpu", Meter.of(Role.LIMIT)),
          pod("kube_pod_status_ready", "cpu", Map.of("condition", "true"), Meter.of(Role.READY)),
          pod("kube_pod_owner", "cpu", CONTROLLERS, Meter.of(Role.OWNER)),
          pod("kube_pod_owner", "memory", CONTROLLERS, Meter.of(Role.OWNER)));

  private Presets() {}

  private static Meter use(int rank) {
    return new Meter(SAME, NOTHING, false, false, rank, 1, Role.PART);
  }

  private static Pick ofResource(String metric, String resource, Meter meter) {
    return pod(metric, resource, Map.of("resource", resource), meter);
  }

  private static Pick host(String metric, String resource, Meter meter) {
    return pick(metric, resource, Map.of(), meter, false);
  }

  private static Pick host(
      String metric, String resource, String label, String pattern, Meter meter) {
    return pick(metric, resource, Map.of(label, pattern), meter, false);
  }

  private static Pick disk(
      String metric, String mountLabel, String typeLabel, Map<String, String> where, Meter meter) {
    Map<String, String> all = new HashMap<>(where);
    all.put(mountLabel, MOUNT_POINTS);
    all.put(typeLabel, DISK_TYPES);
    return new Pick(
        metric,
        patterns(all),
        SeriesKey.DISK,
        List.of("state"),
        meter,
        false,
        "",
        false,
        "",
        mountLabel);
  }

  private static Map<String, Pattern> patterns(Map<String, String> where) {
    Map<String, Pattern> patterns = new HashMap<>();
    where.forEach((label, pattern) -> patterns.put(label, Pattern.compile(pattern)));
    return patterns;
  }

  private static Pick pod(String metric, String resource, Map<String, String> where, Meter meter) {
    return pick(metric, resource, where, meter, true);
  }

  /** Only these labels make parts, so that a second scraper's copy counts once. */
  private static Pick pick(
      String metric, String resource, Map<String, String> where, Meter meter, boolean pod) {
    return new Pick(
        metric,
        patterns(where),
        resource,
        pod
            ? List.of("container", "k8s.container.name", "cpu")
            : List.of("cpu", "cpu.logical_number", "state", "mode", "cpu.mode"),
        meter,
        null,
        "",
        pod,
        "",
        "");
  }
}
