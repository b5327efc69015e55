package dev.tidemark.cli.commands;

import org.slf4j.LoggerFactory;

/**
 * Adds the Vector API to the running JVM. The option that does so makes Java print a warning before
 * every command.
 */
final class VectorModule {
  private VectorModule() {}

  /**
   * It must come before any model is used. Unless the launcher has opened the package, the plain
   * kernels run.
   */
  static void load() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, "jdk.incubator.vector");
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(VectorModule.class)
          .info("The Vector API wasn't added: {}", e.toString());
    }
  }
}
