import java.util.concurrent.atomic.AtomicLong;

/** Monitors and atomics that no other thread wants. */
public class Accounts {
  private long balance;

  synchronized void add(long amount) { balance += amount; }

  synchronized void pay(Accounts other, long amount) {
    balance -= amount;
    other.add(amount);
  }

  public static void main(String[] args) {
    Kernel.time(() -> {
      Accounts[] all = new Accounts[64];
      for (int i = 0; i < all.length; i++) all[i] = new Accounts();
      AtomicLong payments = new AtomicLong();
      for (int i = 0; i < 200_000; i++) all[i & 63].pay(all[i * 7 >> 3 & 63], payments.incrementAndGet());
      return all[5].balance;
    });
  }
}
