;; The distances in a made-up graph, with persistent maps and lazy sequences.
(defn neighbours [node] (map #(mod (+ (* node %) 1) 200003) [2 3 5]))

(defn distances [start]
  (loop [known {start 0} frontier [start] depth 1]
    (let [fresh (distinct (remove known (mapcat neighbours frontier)))]
      (if (empty? fresh)
        known
        (recur (into known (map #(vector % depth) fresh)) fresh (inc depth))))))

(println (sort (frequencies (vals (distances 1)))))
