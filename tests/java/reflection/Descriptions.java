// What a Class says of its nesting, members and annotations.
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Set;

public class Descriptions {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Mark {
    long value() default 1L << 40;
    String text() default "naïve";
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Typed {}

  sealed interface Shape permits Pair {}

  @Mark(3)
  protected record Pair(@Mark(4) List<String> left, @Typed int right) implements Shape {
    @Typed String show(int unmarked, @Mark(5) long marked) throws java.io.IOException { return ""; }
  }

  static void nesting() {
    class Local {}
    Check.equal("nesting", Local.class.getEnclosingMethod().getName());
    Check.same(null, Local.class.getDeclaringClass());
    Check.that(new Object() {}.getClass().isAnonymousClass());
    Check.same(Descriptions.class, Pair.class.getDeclaringClass());
    Check.equal("Pair[]", Pair[].class.getSimpleName());
    Check.equal("protected static final", Modifier.toString(Pair.class.getModifiers()));
    Check.equal("protected abstract final", Modifier.toString(Pair[][].class.getModifiers()));
    Check.equal(Set.of(Mark.class, Typed.class, Shape.class, Pair.class),
        Set.of(Descriptions.class.getDeclaredClasses()));
    Check.same(Descriptions.class, Local.class.getNestMembers()[0]);
    Check.that(List.of(Pair.class.getNestMembers()).contains(Local.class));
    Check.equal(List.of(Pair.class), List.of(Shape.class.getPermittedSubclasses()));
    Check.same(null, Pair.class.getPermittedSubclasses());
  }

  static void members() throws Exception {
    Check.equal(3, Pair.class.getAnnotation(Mark.class).value());
    Check.equal("naïve", Pair.class.getAnnotation(Mark.class).text());
    Check.equal((Object) (1L << 40), Mark.class.getMethod("value").getDefaultValue());

    RecordComponent[] components = Pair.class.getRecordComponents();
    Check.equal("java.util.List<java.lang.String>", components[0].getGenericType().getTypeName());
    Check.equal(4, components[0].getAnnotation(Mark.class).value());
    Check.that(components[1].getAnnotatedType().isAnnotationPresent(Typed.class));
    Check.equal((Object) 9, components[1].getAccessor().invoke(new Pair(null, 9)));
    Check.equal("right", Pair.class.getDeclaredConstructors()[0].getParameters()[1].getName());

    Method show = Pair.class.getDeclaredMethod("show", int.class, long.class);
    Check.equal(5, show.getParameters()[1].getAnnotation(Mark.class).value());
    Check.that(show.getAnnotatedReturnType().isAnnotationPresent(Typed.class));
    Check.equal(List.of(java.io.IOException.class), List.of(show.getExceptionTypes()));

    Field right = Pair.class.getDeclaredField("right");
    right.setAccessible(true);
    Check.fails(IllegalAccessException.class, () -> right.setInt(new Pair(null, 1), 2));
    for (Field field : Class.class.getDeclaredFields()) Check.that(!field.getName().startsWith("vm"));
  }

  static void types() throws Exception {
    Check.that(Object.class.isAssignableFrom(Shape.class) && !Object.class.isAssignableFrom(int.class));
    Check.same(null, Shape.class.getSuperclass());
    Check.equal(List.of(Cloneable.class, java.io.Serializable.class), List.of(int[].class.getInterfaces()));
    Check.same(Pair[][].class, Class.forName("[[LDescriptions$Pair;"));
    for (String name : List.of("", "int", "[V", "java/lang/String", "[Ljava.lang.String", "java..lang")) {
      Check.fails(ClassNotFoundException.class, () -> Class.forName(name));
    }
  }

  public static void main(String[] args) throws Exception {
    nesting();
    members();
    types();
  }
}
