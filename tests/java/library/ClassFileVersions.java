// Class files up to the version of the JDK in use are accepted. Of a later one, the error names a
// JDK that would run it, if Breve supports one.
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;

public class ClassFileVersions {
  static final int PREVIEW = 0xffff;

  static Class<?> define(int major, int minor) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream file = new DataOutputStream(bytes);
    file.writeInt(0xcafebabe);
    for (int word : new int[] {minor, major, 5}) file.writeShort(word);
    int index = 1;
    for (String name : new String[] {"Empty", "java/lang/Object"}) {
      file.writeByte(1);
      file.writeUTF(name);
      file.writeByte(7);
      file.writeShort(index);
      index += 2;
    }
    for (int word : new int[] {0x21, 2, 4, 0, 0, 0, 0}) file.writeShort(word);
    return new ClassLoader() {
      final Class<?> type = defineClass(null, bytes.toByteArray(), 0, bytes.size());
    }.type;
  }

  static String refusal(int major, int minor) {
    return Check.fails(UnsupportedClassVersionError.class, () -> define(major, minor)).getMessage();
  }

  public static void main(String[] args) throws IOException {
    int feature = Runtime.version().feature();
    int newest = feature + 44;
    Check.equal(Integer.toString(feature), System.getProperty("java.vm.specification.version"));
    Check.equal("Empty", define(newest, 0).getName());
    Check.that(refusal(newest, PREVIEW).endsWith("Try running with '--enable-preview'"));
    Check.that(refusal(70, 0).endsWith("up to " + newest + ".0"));
    if (feature < 25 && System.getProperty("java.vm.name").equals("Breve")) {
      Check.that(refusal(newest + 1, 0).endsWith("JAVA_HOME names JDK " + (feature + 4)));
    }
  }
}
