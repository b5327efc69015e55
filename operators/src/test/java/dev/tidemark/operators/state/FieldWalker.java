package dev.tidemark.operators.state;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Reads every field of an object and of all that it holds, but for static and transient ones. */
final class FieldWalker {
  private FieldWalker() {}

  /**
   * Its contents as nested lists, which are equal if the objects are. Each field's value is also
   * reported.
   */
  static Object contents(Object value, BiConsumer<Field, Object> observer) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new HashMap<>();
      map.forEach((key, inner) -> entries.put(key, contents(inner, observer)));
      return entries;
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(item -> contents(item, observer)).toList();
    }
    if (value != null && value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(i -> contents(Array.get(value, i), observer))
          .toList();
    }
    if (value == null
        || value instanceof Enum
        || !value.getClass().getName().startsWith("dev.tidemark.")) {
      return value;
    }
    Map<String, Object> fields = new HashMap<>();
    for (Field field : fieldsOf(value)) {
      try {
        Object inner = contents(field.get(value), observer);
        observer.accept(field, inner);
        fields.put(field.getName(), inner);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    return fields;
  }

  static void set(Object value, String name, Object to) {
    try {
      fieldOf(value, name).set(value, to);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Field fieldOf(Object value, String name) {
    return fieldsOf(value).stream()
        .filter(field -> field.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static List<Field> fieldsOf(Object value) {
    List<Field> fields =
        Arrays.stream(value.getClass().getDeclaredFields())
            .filter(
                field ->
                    !Modifier.isStatic(field.getModifiers())
                        && !Modifier.isTransient(field.getModifiers()))
            .toList();
    fields.forEach(field -> field.setAccessible(true));
    return fields;
  }
}
