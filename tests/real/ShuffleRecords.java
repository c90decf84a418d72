import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import scala.Tuple2;

/** Lesson 11's three word counts, a partition for each line of a file. Prints each shuffle's records. */
public class ShuffleRecords {
  public static void main(String[] arguments) throws Exception {
    SparkConf settings = new SparkConf().set("spark.ui.enabled", "false").set("spark.driver.host", "127.0.0.1");
    List<String> pieces = Files.readAllLines(Path.of(arguments[0]));
    try (JavaSparkContext spark = new JavaSparkContext("local[1]", "shuffle records", settings)) {
      spark.sc().addSparkListener(new SparkListener() {
        @Override
        public void onStageCompleted(SparkListenerStageCompleted stage) {
          long records = stage.stageInfo().taskMetrics().shuffleWriteMetrics().recordsWritten();
          if (records > 0) System.out.println(records);
        }
      });
      JavaPairRDD<String, Integer> ones = spark.parallelize(pieces, pieces.size())
          .flatMap(piece -> Arrays.asList(piece.split(" ")).iterator())
          .mapToPair(word -> new Tuple2<>(word, 1));
      ones.groupByKey().count();
      ones.reduceByKey(Integer::sum).count();
      ones.aggregateByKey(0, Integer::sum, Integer::sum).count();
    }
  }
}
