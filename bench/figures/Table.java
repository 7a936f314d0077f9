import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints a table in Markdown, a row at a time. A heading with a slash is that of a ratio. */
final class Table {
  private final String[] headings;
  private final List<double[]> rows = new ArrayList<>();

  Table(String subject, String... headings) {
    this.headings = headings;
    System.out.printf("%n| %s | %s |%n| --- |%s%n", subject, String.join(" | ", headings), " --: |".repeat(headings.length));
  }

  private boolean isRatio(int column) { return headings[column].contains("/"); }

  private String cell(int column, double value) {
    return String.format(Locale.ROOT, isRatio(column) || value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%.0f", value);
  }

  void add(String name, double... values) {
    rows.add(values);
    System.out.print("| " + name + " |");
    for (int i = 0; i < values.length; i++) System.out.print(" " + cell(i, values[i]) + " |");
    System.out.println();
  }

  void addMeans() {
    System.out.print("| **mean** |");
    for (int i = 0; i < headings.length; i++) {
      int column = i;
      double mean = Math.exp(rows.stream().mapToDouble(row -> Math.log(row[column])).average().orElseThrow());
      System.out.print(isRatio(i) ? " **" + cell(i, mean) + "** |" : " |");
    }
    System.out.println();
  }
}
