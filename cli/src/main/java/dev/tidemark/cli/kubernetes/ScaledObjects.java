package dev.tidemark.cli.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.tidemark.job.records.DecisionRecord;
import dev.tidemark.models.capacity.PolicyResolver;
import dev.tidemark.models.capacity.ScalingPolicy;
import dev.tidemark.models.series.Owner;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Writes a workload's ScaledObject from its decisions and the settings that made them.
 *
 * @param serve the address of serve within the cluster
 * @param prometheus likewise, for the reactive trigger
 */
public record ScaledObjects(PolicyResolver policies, String serve, String prometheus) {
  private static final YAMLMapper YAML =
      YAMLMapper.builder()
          .enable(
              YAMLGenerator.Feature.MINIMIZE_QUOTES,
              YAMLGenerator.Feature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS,
              YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
          .disable(YAMLGenerator.Feature.SPLIT_LINES)
          .build();
  private static final Pattern KUBERNETES_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]*[a-z0-9])?");
  private static final String AUTHENTICATION = "tidemark";

  /** KEDA's own default. */
  private static final int LEAST_MAX_REPLICAS = 100;

  /** Why a pool can have none. */
  public static Optional<String> obstacle(DecisionRecord decision) {
    Owner workload = decision.workload();
    if (workload == null
        || !KUBERNETES_NAME.matcher(workload.name()).matches()
        || !KUBERNETES_NAME.matcher(workload.namespace()).matches()) {
      return Optional.of("it isn't one Kubernetes workload");
    }
    if (workload.kind().isEmpty()) {
      return Optional.of("its kind isn't known; send kube_pod_owner");
    }
    return Set.of("Deployment", "StatefulSet").contains(workload.kind())
        ? Optional.empty()
        : Optional.of("a " + workload.kind() + " needs one written by hand");
  }

  /**
   * YAML documents for decisions without an obstacle: a ScaledObject for each, and a
   * TriggerAuthentication for each namespace.
   */
  public String yaml(Collection<DecisionRecord> decisions) throws IOException {
    StringBuilder text = new StringBuilder();
    Set<String> namespaces = new TreeSet<>();
    for (DecisionRecord decision : decisions) {
      Owner workload = requireNonNull(decision.workload());
      if (namespaces.add(workload.namespace())) {
        text.append(YAML.writeValueAsString(authentication(workload.namespace())));
      }
      text.append(YAML.writeValueAsString(scaledObject(decision, workload)));
    }
    return text.toString();
  }

  private ObjectNode scaledObject(DecisionRecord decision, Owner workload) {
    ScalingPolicy policy = policies.of(decision.pool());
    ScalingPolicy.Limits limits = policy.limits();
    ObjectNode object = resource("ScaledObject", workload.name(), workload.namespace());
    ObjectNode spec = object.putObject("spec");
    spec.putObject("scaleTargetRef").put("kind", workload.kind()).put("name", workload.name());
    spec.put("minReplicaCount", limits.min())
        .put(
            "maxReplicaCount",
            limits.max() == Integer.MAX_VALUE
                ? Math.max(LEAST_MAX_REPLICAS, 4L * decision.units())
                : limits.max());
    spec.putObject("fallback")
        .put("failureThreshold", 3)
        .put("replicas", Math.max(1, limits.min()))
        .put("behavior", "currentReplicasIfHigher");
    // Tidemark has its own scale-down delay.
    spec.withObject("/advanced/horizontalPodAutoscalerConfig/behavior/scaleDown")
        .put("stabilizationWindowSeconds", 60);
    ArrayNode triggers = spec.putArray("triggers");
    ObjectNode predictive =
        triggers.addObject().put("type", "metrics-api").put("metricType", "AverageValue");
    predictive
        .putObject("metadata")
        .put(
            "url",
            serve
                + "/api/pools/"
                + URLEncoder.encode(decision.pool(), UTF_8).replace("%2F", "/").replace("+", "%20"))
        .put("valueLocation", "units")
        .put("targetValue", "1")
        .put("authMode", "bearer");
    predictive.putObject("authenticationRef").put("name", AUTHENTICATION);
    if (policy.scaleOn().isEmpty() || policy.scaleOn().contains("cpu")) {
      triggers
          .addObject()
          .put("type", "prometheus")
          .put("metricType", "AverageValue")
          .putObject("metadata")
          .put("serverAddress", prometheus)
          .put("query", reactiveQuery(decision.pool(), workload))
          .put("threshold", "1");
    }
    return object;
  }

  /**
   * The CPU that pods use, counted in their requests. A pod counts once it has been ready for
   * longer than the rate's window, and none does while the last guard holds.
   */
  private static String reactiveQuery(String pool, Owner workload) {
    String owner =
        workload.kind().equals("Deployment")
            ? "owner_kind=\"ReplicaSet\",owner_name=~\""
                + workload.name().replace(".", "[.]")
                + "-[a-z0-9]+\""
            : "owner_kind=\"StatefulSet\",owner_name=\"" + workload.name() + "\"";
    String scope = "namespace=\"" + workload.namespace() + "\"";
    return """
     sum(
       sum by (pod) (max by (pod, container) (rate(container_cpu_usage_seconds_total{SCOPE,container!="",container!="POD"}[2m])))
       / sum by (pod) (max by (pod, container) (kube_pod_container_resource_requests{SCOPE,resource="cpu"}))
       and on (pod) min_over_time(kube_pod_status_ready{SCOPE,condition="true"}[3m]) == 1
       and on (pod) kube_pod_owner{SCOPE,%s}
     ) unless on () tidemark_pool_growth_stopped{pool=%s} == 1
     """
        .replace("SCOPE", scope)
        .formatted(owner, JsonNodeFactory.instance.textNode(pool));
  }

  private static ObjectNode authentication(String namespace) {
    ObjectNode object = resource("TriggerAuthentication", AUTHENTICATION, namespace);
    object
        .putObject("spec")
        .putArray("secretTargetRef")
        .addObject()
        .put("parameter", "token")
        .put("name", "tidemark-token")
        .put("key", "token");
    return object;
  }

  private static ObjectNode resource(String kind, String name, String namespace) {
    ObjectNode object =
        YAML.createObjectNode().put("apiVersion", "keda.sh/v1alpha1").put("kind", kind);
    object.putObject("metadata").put("name", name).put("namespace", namespace);
    return object;
  }
}
