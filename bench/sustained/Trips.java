import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Spark stores taxi trips as Parquet, and answers questions about them. It first names its executors' machines. */
public class Trips {
  static final List<String> QUESTIONS = List.of(
      "select zone, percentile_approx(metres, 0.5) > 0, round(avg(cents)) from trip group by zone order by zone",
      "select a.driver, count(*) n from trip a join trip b on a.id = b.id + 1 and a.zone < b.zone group by 1 order by n desc, 1 limit 20",
      "select max(gap) from (select minute - lag(minute) over (partition by driver order by minute) gap from trip)");

  public static void main(String[] args) throws Exception {
    try (SparkSession spark = SparkSession.builder().config("spark.log.level", "ERROR").config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1").config("spark.sql.shuffle.partitions", 4).getOrCreate()) {
      System.out.println("executors " + new JavaSparkContext(spark.sparkContext()).parallelize(List.of(1, 2), 2)
          .map(task -> System.getProperty("java.vm.name")).distinct().collect());
      String folder = new java.io.File("trips").getAbsolutePath();
      Rounds.repeat(() -> {
        spark.sql("select id, concat('driver ', pmod(hash(id), 3000)) driver, pmod(hash(id, 1), 60) zone, "
            + "pmod(hash(id, 2), 525600) minute, pmod(hash(id, 3), 30000) metres, pmod(hash(id, 4), 9000) cents "
            + "from range(0, 300000, 1, 2)").write().mode("overwrite").parquet(folder);
        spark.read().parquet(folder).createOrReplaceTempView("trip");
        return (long) QUESTIONS.stream().map(question -> spark.sql(question).collectAsList()).toList().toString().hashCode();
      });
    }
  }
}
