import org.mozilla.javascript.Context;
import org.mozilla.javascript.Script;

/** Rhino's interpreter runs a script that builds, sorts and prints records. */
public class Scripts {
  static final String SOURCE = """
      var books = [];
      for (var i = 0; i < 6000; i++) books.push({title: 'title ' + (i * 7919 % 1000), year: 1900 + i % 120, pages: i % 400});
      books.sort(function (a, b) { return a.title < b.title ? -1 : a.title > b.title ? 1 : a.year - b.year; });
      var shelves = {};
      books.forEach(function (book) { var key = book.title.replace(/\\d$/, '*'); shelves[key] = (shelves[key] || 0) + book.pages; });
      JSON.stringify(shelves) + books.filter(function (book) { return book.year % 4 == 0; }).length;
      """;

  public static void main(String[] args) throws Exception {
    Context context = Context.enter();
    context.setOptimizationLevel(-1);
    Script script = context.compileString(SOURCE, "books.js", 1, null);
    Rounds.repeat(() -> (long) script.exec(context, context.initStandardObjects()).toString().hashCode());
  }
}
