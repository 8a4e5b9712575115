import Certify.Inclusions
/-! # Operations that keep a function inside a class -/
namespace Certify
variable {m n : Nat} {f g w : Nat → Rat} {c : Rat}

/-! ## Non-negative sums -/

theorem Monotone.add (hf : Monotone n f) (hg : Monotone n g) : Monotone n fun S => f S + g S :=
  fun A hA B hB => by have := hf A hA B hB; have := hg A hA B hB; clear hf hg; grind

theorem Submodular.add (hf : Submodular n f) (hg : Submodular n g) : Submodular n fun S => f S + g S :=
  fun A hA B hB => by have := hf A hA B hB; have := hg A hA B hB; clear hf hg; grind

theorem Supermodular.add (hf : Supermodular n f) (hg : Supermodular n g) : Supermodular n fun S => f S + g S :=
  fun A hA B hB => by have := hf A hA B hB; have := hg A hA B hB; clear hf hg; grind

theorem Subadditive.add (hf : Subadditive n f) (hg : Subadditive n g) : Subadditive n fun S => f S + g S :=
  fun A hA B hB => by have := hf A hA B hB; have := hg A hA B hB; clear hf hg; grind

theorem Monotone.scale (h : Monotone n f) (pos : 0 ≤ c) : Monotone n fun S => c * f S :=
  fun A hA B hB => Rat.mul_le_mul_of_nonneg_left (h A hA B hB) pos

theorem Submodular.scale (h : Submodular n f) (pos : 0 ≤ c) : Submodular n fun S => c * f S :=
  fun A hA B hB => by simpa only [Rat.mul_add] using Rat.mul_le_mul_of_nonneg_left (h A hA B hB) pos

theorem Supermodular.scale (h : Supermodular n f) (pos : 0 ≤ c) : Supermodular n fun S => c * f S :=
  fun A hA B hB => by simpa only [Rat.mul_add] using Rat.mul_le_mul_of_nonneg_left (h A hA B hB) pos

theorem Subadditive.scale (h : Subadditive n f) (pos : 0 ≤ c) : Subadditive n fun S => c * f S :=
  fun A hA B hB => by simpa only [Rat.mul_add] using Rat.mul_le_mul_of_nonneg_left (h A hA B hB) pos

/-- The converse of `XOS.support`. -/
theorem xos_of_supports (h : ∀ S < 2 ^ n,
    ∃ w, (∀ i < n, 0 ≤ w i) ∧ weight n w S = f S ∧ ∀ T < 2 ^ n, weight n w T ≤ f T) : XOS n f := by
  let clause (S : Fin (2 ^ n)) := (h S S.2).choose
  have spec := fun S : Fin (2 ^ n) => (h S S.2).choose_spec
  exact ⟨(List.finRange (2 ^ n)).map clause, List.forall_mem_map.2 fun S _ => (spec S).1, fun T hT =>
    ⟨List.forall_mem_map.2 fun S _ => (spec S).2.2 T hT,
      clause ⟨T, hT⟩, List.mem_map_of_mem (List.mem_finRange _), (spec ⟨T, hT⟩).2.1⟩⟩

theorem XOS.add (hf : XOS n f) (hg : XOS n g) : XOS n fun S => f S + g S :=
  xos_of_supports fun S hS => by
    obtain ⟨u, pu, tu, bu⟩ := hf.support hS
    obtain ⟨v, pv, tv, bv⟩ := hg.support hS
    have split : ∀ T, weight n (fun i => u i + v i) T = weight n u T + weight n v T := fun T => by
      simp only [weight, ← sum_add]
      exact sum_congr fun i _ => by split <;> simp [Rat.add_zero]
    refine ⟨fun i => u i + v i, fun i hi => Rat.add_nonneg (pu i hi) (pv i hi), by rw [split, tu, tv], fun T hT => ?_⟩
    rw [split]
    exact Rat.le_trans (Rat.add_le_add_right.2 (bu T hT)) (Rat.add_le_add_left.2 (bv T hT))

theorem XOS.scale (h : XOS n f) (pos : 0 ≤ c) : XOS n fun S => c * f S :=
  xos_of_supports fun S hS => by
    obtain ⟨u, pu, tu, bu⟩ := h.support hS
    have out : ∀ T, weight n (fun i => c * u i) T = c * weight n u T := fun T => by
      simp only [weight, ← sum_mul]
      exact sum_congr fun i _ => by split <;> simp
    exact ⟨fun i => c * u i, fun i hi => Rat.mul_nonneg pos (pu i hi), by rw [out, tu],
      fun T hT => out T ▸ Rat.mul_le_mul_of_nonneg_left (bu T hT) pos⟩

/-! ## Additive functions, maxima and minima -/

theorem weight_submodular : Submodular n (weight n w) :=
  fun _ _ _ _ => by rw [weight_modular]; exact Rat.le_refl

theorem weight_supermodular : Supermodular n (weight n w) :=
  fun _ _ _ _ => by rw [weight_modular]; exact Rat.le_refl

theorem weight_polymatroid (pos : ∀ i < n, 0 ≤ w i) : Polymatroid n (weight n w) :=
  ⟨⟨weight_empty, fun _ _ _ _ => weight_mono pos⟩, weight_submodular⟩

theorem Monotone.max (hf : Monotone n f) (hg : Monotone n g) : Monotone n fun S => max (f S) (g S) :=
  fun A hA B hB => by have := hf A hA B hB; have := hg A hA B hB; clear hf hg; grind

theorem Monotone.min (hf : Monotone n f) (hg : Monotone n g) : Monotone n fun S => min (f S) (g S) :=
  fun A hA B hB => by have := hf A hA B hB; have := hg A hA B hB; clear hf hg; grind

theorem Subadditive.max (hf : Subadditive n f) (hg : Subadditive n g) : Subadditive n fun S => max (f S) (g S) :=
  fun A hA B hB => by have := hf A hA B hB; have := hg A hA B hB; clear hf hg; grind

/-- With `weight_polymatroid`: a maximum of non-negative additive functions is XOS. -/
theorem XOS.max (hf : XOS n f) (hg : XOS n g) : XOS n fun S => max (f S) (g S) :=
  xos_of_supports fun S hS => by
    by_cases first : g S ≤ f S
    · obtain ⟨u, pos, tight, below⟩ := hf.support hS
      exact ⟨u, pos, by clear pos below; grind, fun T hT => by have := below T hT; clear pos below; grind⟩
    · obtain ⟨u, pos, tight, below⟩ := hg.support hS
      exact ⟨u, pos, by clear pos below; grind, fun T hT => by have := below T hT; clear pos below; grind⟩

/-! ## Concave functions, and truncation -/

theorem Monotone.around (h : Monotone n f) {A B : Nat} (hA : A < 2 ^ n) (hB : B < 2 ^ n) :
    f (A &&& B) ≤ f A ∧ f (A &&& B) ≤ f B ∧ f A ≤ f (A ||| B) ∧ f B ≤ f (A ||| B) := by
  have left : A &&& B ||| A = A := by clear h; itemwise
  have right : A &&& B ||| B = B := by clear h left; itemwise
  exact ⟨by simpa only [left] using h _ (inter_lt (B := B) hA) A hA,
    by simpa only [right] using h _ (inter_lt (B := B) hA) B hB, h A hA B hB, Nat.or_comm .. ▸ h B hB A hA⟩

/-- Concave on the non-negative numbers. -/
def Concave (φ : Rat → Rat) : Prop :=
  ∀ x y t, 0 ≤ x → 0 ≤ y → 0 ≤ t → t ≤ 1 → (1 - t) * φ x + t * φ y ≤ φ ((1 - t) * x + t * y)

theorem Concave.spread {φ : Rat → Rat} (h : Concave φ) {low a b : Rat} (pos : 0 ≤ low) (ha : low ≤ a)
    (hb : low ≤ b) : φ (a + b - low) + φ low ≤ φ a + φ b := by
  by_cases flat : a = low
  · rw [flat, show low + b - low = b by clear h; grind, Rat.add_comm]; exact Rat.le_refl
  have gap : 0 < a + b - 2 * low := by clear h; grind
  obtain ⟨t, eq⟩ : ∃ t, t * (a + b - 2 * low) = a - low := ⟨_, Rat.div_mul_cancel (Rat.ne_of_gt gap)⟩
  have t0 : 0 ≤ t := Rat.le_of_mul_le_mul_right (by rw [eq]; clear h eq; grind) gap
  have t1 : t ≤ 1 := Rat.le_of_mul_le_mul_right (by rw [eq]; clear h eq; grind) gap
  have high : 0 ≤ a + b - low := by clear h eq; grind
  have up := h _ _ t pos high t0 t1
  have down := h _ _ t high pos t0 t1
  clear h
  rw [show (1 - t) * low + t * (a + b - low) = a by clear up down; grind] at up
  rw [show (1 - t) * (a + b - low) + t * low = b by clear up down; grind] at down
  clear eq; grind

theorem Concave.of_additive {φ : Rat → Rat} (h : Concave φ) (pos : ∀ i < n, 0 ≤ w i) :
    Submodular n fun S => φ (weight n w S) := by
  intro A hA B hB
  obtain ⟨a, b, _⟩ := (weight_polymatroid pos).1.2.around hA hB
  have := h.spread (weight_nonneg pos) a b
  rwa [← weight_modular, Rat.add_sub_cancel] at this

theorem Concave.of_submodular {φ : Rat → Rat} (h : Concave φ) (rises : ∀ x y, 0 ≤ x → x ≤ y → φ x ≤ φ y)
    (poly : Polymatroid n f) : Submodular n fun S => φ (f S) := by
  intro A hA B hB
  obtain ⟨a, b, _⟩ := poly.1.2.around hA hB
  refine Rat.le_trans (Rat.add_le_add_right.2 ?_) (h.spread (poly.1.nonneg (inter_lt hA)) a b)
  exact rises _ _ (poly.1.nonneg (Nat.or_lt_two_pow hA hB)) (Rat.le_sub_iff.2 (poly.2 A hA B hB))

/-- Truncation needs monotonicity. -/
theorem Submodular.truncate (sub : Submodular n f) (mono : Monotone n f) (c : Rat) :
    Submodular n fun S => min (f S) c :=
  fun A hA B hB => by have := sub A hA B hB; have := mono.around hA hB; clear sub mono; grind

/-! ## Restriction, contraction, and merging items -/

/-- A map of sets that keeps unions and intersections. -/
structure Keeps (m n : Nat) (φ : Nat → Nat) : Prop where
  lt : ∀ A < 2 ^ m, φ A < 2 ^ n
  union : ∀ A B, φ (A ||| B) = φ A ||| φ B
  inter : ∀ A B, φ (A &&& B) = φ A &&& φ B

theorem keeps_restriction (R : Nat) : Keeps n n (· &&& R) :=
  ⟨fun _ => inter_lt, fun _ _ => by itemwise, fun _ _ => by itemwise⟩

theorem keeps_contraction {C : Nat} (hC : C < 2 ^ n) : Keeps n n (· ||| C) :=
  ⟨fun _ hA => Nat.or_lt_two_pow hA hC, fun _ _ => by itemwise, fun _ _ => by itemwise⟩

variable {φ : Nat → Nat}

theorem Monotone.comp (h : Monotone n f) (k : Keeps m n φ) : Monotone m fun S => f (φ S) :=
  fun A hA B hB => by simpa only [k.union] using h _ (k.lt A hA) _ (k.lt B hB)

theorem Submodular.comp (h : Submodular n f) (k : Keeps m n φ) : Submodular m fun S => f (φ S) :=
  fun A hA B hB => by simpa only [k.union, k.inter] using h _ (k.lt A hA) _ (k.lt B hB)

theorem Supermodular.comp (h : Supermodular n f) (k : Keeps m n φ) : Supermodular m fun S => f (φ S) :=
  fun A hA B hB => by simpa only [k.union, k.inter] using h _ (k.lt A hA) _ (k.lt B hB)

theorem Subadditive.comp (h : Subadditive n f) (k : Keeps m n φ) : Subadditive m fun S => f (φ S) :=
  fun A hA B hB => by simpa only [k.union] using h _ (k.lt A hA) _ (k.lt B hB)

theorem Monotone.shift (h : Monotone n f) (c : Rat) : Monotone n fun S => f S + c :=
  h.add fun _ _ _ _ => Rat.le_refl

theorem Submodular.shift (h : Submodular n f) (c : Rat) : Submodular n fun S => f S + c :=
  h.add fun _ _ _ _ => Rat.le_refl

theorem Supermodular.shift (h : Supermodular n f) (c : Rat) : Supermodular n fun S => f S + c :=
  h.add fun _ _ _ _ => Rat.le_refl

theorem Polymatroid.contract (h : Polymatroid n f) {C : Nat} (hC : C < 2 ^ n) :
    Polymatroid n fun S => f (S ||| C) + -f C :=
  ⟨⟨by simp [Rat.add_neg_cancel], (h.1.2.comp (keeps_contraction hC)).shift _⟩,
    (h.2.comp (keeps_contraction hC)).shift _⟩

theorem XOS.restrict (h : XOS n f) (R : Nat) : XOS n fun S => f (S &&& R) :=
  xos_of_supports fun S hS => by
    obtain ⟨u, pos, tight, below⟩ := h.support (inter_lt (B := R) hS)
    have cut : ∀ T, weight n (fun i => if R.testBit i then u i else 0) T = weight n u (T &&& R) := fun T =>
      sum_congr fun i _ => by cases a : T.testBit i <;> simp [a]
    exact ⟨fun i => if R.testBit i then u i else 0, fun i hi => by have := pos i hi; clear pos below cut; grind,
      cut S ▸ tight, fun T hT => cut T ▸ below _ (inter_lt hT)⟩

/-! ## Coverage, unit demand and cuts -/

theorem Polymatroid.add (hf : Polymatroid n f) (hg : Polymatroid n g) : Polymatroid n fun S => f S + g S :=
  ⟨⟨by simp [hf.1.1, hg.1.1, Rat.add_zero], hf.1.2.add hg.1.2⟩, hf.2.add hg.2⟩

theorem Polymatroid.scale (h : Polymatroid n f) (pos : 0 ≤ c) : Polymatroid n fun S => c * f S :=
  ⟨⟨by simp [h.1.1], h.1.2.scale pos⟩, h.2.scale pos⟩

/-- A valuation with `f (A ∪ B) = max (f A) (f B)`, as a unit-demand function is, is a polymatroid. -/
theorem polymatroid_of_max (zero : f 0 = 0) (top : ∀ A < 2 ^ n, ∀ B < 2 ^ n, f (A ||| B) = max (f A) (f B)) :
    Polymatroid n f := by
  have mono : Monotone n f := fun A hA B hB => by have := top A hA B hB; clear top; grind
  exact ⟨⟨zero, mono⟩, fun A hA B hB => by
    have := top A hA B hB; have := mono.around hA hB; clear top mono; grind⟩

/-- The largest weight of an item of `S`, or 0. -/
def unitDemand (w : Nat → Rat) : Nat → Nat → Rat
  | 0, _ => 0
  | i + 1, S => if S.testBit i then max (unitDemand w i S) (w i) else unitDemand w i S

theorem unitDemand_polymatroid (k : Nat) : Polymatroid n (unitDemand w k) := by
  refine polymatroid_of_max (by induction k <;> simp [unitDemand, *]) fun A _ B _ => ?_
  induction k <;> simp only [unitDemand, Nat.testBit_or] <;> grind

/-- Each point is a weight, and the set of the items that cover it. -/
def coverage (points : List (Rat × Nat)) (S : Nat) : Rat :=
  combination (fun T => if S &&& T = 0 then 0 else 1) points

theorem coverage_polymatroid {points : List (Rat × Nat)} (pos : ∀ p ∈ points, 0 ≤ p.1) :
    Polymatroid n (coverage points) := by
  induction points with
  | nil => exact ⟨⟨rfl, fun _ _ _ _ => Rat.le_refl⟩, fun _ _ _ _ => Rat.le_refl⟩
  | cons p rest ih =>
    rw [List.forall_mem_cons] at pos
    refine Polymatroid.add (Polymatroid.scale (polymatroid_of_max (by simp) fun A _ B _ => ?_) pos.1) (ih pos.2)
    simp only [Nat.and_or_distrib_right, Nat.or_eq_zero_iff]
    by_cases a : A &&& p.2 = 0 <;> by_cases b : B &&& p.2 = 0 <;> simp only [a, b] <;> decide

/-- Each arc is a weight, a tail and a head. An undirected edge is two arcs. -/
def cut : List (Rat × Nat × Nat) → Nat → Rat
  | [], _ => 0
  | (c, i, j) :: rest, S => c * (if S.testBit i && !S.testBit j then 1 else 0) + cut rest S

theorem cut_submodular {arcs : List (Rat × Nat × Nat)} (pos : ∀ a ∈ arcs, 0 ≤ a.1) : Submodular n (cut arcs) := by
  induction arcs with
  | nil => exact fun _ _ _ _ => Rat.le_refl
  | cons a rest ih =>
    rw [List.forall_mem_cons] at pos
    refine Submodular.add (Submodular.scale (fun A _ B _ => ?_) pos.1) (ih pos.2)
    simp only [Nat.testBit_or, Nat.testBit_and]
    cases A.testBit a.2.1 <;> cases A.testBit a.2.2 <;> cases B.testBit a.2.1 <;> cases B.testBit a.2.2 <;>
      decide +kernel

end Certify
