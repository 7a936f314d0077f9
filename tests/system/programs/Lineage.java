import java.util.AbstractCollection;
import java.util.ArrayList;

/** Says whether a class that every run loads still extends the class of its supertype's name. */
public class Lineage {
  public static void main(String[] args) {
    System.out.println(AbstractCollection.class.isAssignableFrom(ArrayList.class));
  }
}
