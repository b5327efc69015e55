package dev.tidemark.models.numeric;

/**
 * The vector kernels where the JVM has the module jdk.incubator.vector, and otherwise the plain
 * ones.
 */
public final class FastestKernels {
  public static final Kernels KERNELS = choose();

  private FastestKernels() {}

  public static boolean areVectorKernels() {
    return !(KERNELS instanceof PlainKernels);
  }

  private static Kernels choose() {
    try {
      // By name, since the class is compiled apart.
      return Class.forName(Kernels.class.getPackageName() + ".VectorKernels")
          .asSubclass(Kernels.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | LinkageError unavailable) {
      return new PlainKernels();
    }
  }
}
