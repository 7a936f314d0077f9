import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Random;

/** H2 books transfers between accounts, reports on them, and takes them back. */
public class Bank {
  static final int ACCOUNTS = 20_000, TRANSFERS = 4000;

  public static void main(String[] args) throws Exception {
    Connection database = DriverManager.getConnection("jdbc:h2:mem:");
    Statement sql = database.createStatement();
    sql.execute("create table account(id int primary key, branch varchar, cents bigint) as "
        + "select x, 'branch ' || mod(x, 40), mod(x * 7919, 100000) from system_range(1, " + ACCOUNTS + ")");
    sql.execute("create table transfer(id int primary key, payer int references account, payee int references account, cents int)");
    database.setAutoCommit(false);
    PreparedStatement record = database.prepareStatement("insert into transfer values (?, ?, ?, ?)");
    PreparedStatement book = database.prepareStatement("update account set cents = cents + ? where id = ?");
    Rounds.repeat(() -> {
      Random random = new Random(1);
      for (int id = 0; id < TRANSFERS; id++) {
        int payer = 1 + random.nextInt(ACCOUNTS), payee = 1 + random.nextInt(ACCOUNTS), cents = random.nextInt(5000);
        run(record, id, payer, payee, cents);
        run(book, -cents, payer);
        run(book, cents, payee);
      }
      long answer = 0;
      try (ResultSet rows = sql.executeQuery("select branch, sum(t.cents), min(a.cents) from transfer t "
          + "join account a on a.id = payer group by branch order by 2, 1")) {
        while (rows.next()) answer = 31 * answer + rows.getString(1).hashCode() + rows.getLong(2) + rows.getLong(3);
      }
      database.rollback();
      return answer;
    });
  }

  static void run(PreparedStatement statement, int... values) throws Exception {
    for (int i = 0; i < values.length; i++) statement.setInt(i + 1, values[i]);
    statement.executeUpdate();
  }
}
