import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

public class Producer {
    public static void main(String[] args) throws Exception {
        Map<String, Object> config = Map.of(
                "bootstrap.servers", System.getenv().getOrDefault("KAFKA_BROKERS", "localhost:9092"),
                "acks", "all");
        String event = """
                {"tenant": "acme", "type": "order.paid", "id": "ord-1043-paid", "data": {"total": 1999}}""";

        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            // The event is safe only once Kafka has answered.
            producer.send(new ProducerRecord<>("hookferry.events", event)).get();
        }
        System.out.println("published ord-1043-paid");
    }
}
