import Certify.Symmetry
/-! # Why the verifier may look at less than everything -/
namespace Certify
variable {n i j S : Nat} {f w : Nat → Rat}

/-- A place that moves fewer items than there are disjoint groups misses a group. So it lies in one
of the subcubes that fix the items of that group. -/
theorem misses_a_group {groups : List Nat} (apart : groups.Pairwise (· &&& · = 0)) {moved : Nat}
    (few : size n moved < groups.length) : ∃ G ∈ groups, ∀ i < n, G.testBit i → moved.testBit i = false := by
  induction groups generalizing moved with
  | nil => simp at few
  | cons G rest ih =>
    rw [List.pairwise_cons] at apart
    by_cases meets : ∃ i < n, G.testBit i ∧ moved.testBit i
    · obtain ⟨i, hi, inG, has⟩ := meets
      have step := size_insert (S := moved ^^^ 2 ^ i) hi (by simp [has])
      rw [show moved ^^^ 2 ^ i ||| 2 ^ i = moved by clear ih apart few step; itemwise] at step
      obtain ⟨H, mem, misses⟩ := ih apart.2 (moved := moved ^^^ 2 ^ i) (by rw [List.length_cons] at few; omega)
      have out : H.testBit i = false := by simpa [inG] using congrArg (·.testBit i) (apart.1 H mem)
      refine ⟨H, .tail _ mem, fun j hj inH => ?_⟩
      simpa [show i ≠ j by clear ih apart misses; grind] using misses j hj inH
    · exact ⟨G, .head _, by simpa using meets⟩

/-- A clause can be worked out on the subsets of its support `R`. -/
theorem weight_on_support {R : Nat} (zero : ∀ i < n, R.testBit i = false → w i = 0) :
    weight n w (S &&& R) = weight n w S :=
  sum_congr fun i hi => by have := zero i hi; simp only [Nat.testBit_and]; grind

/-- A quadratic goal is met if it exceeds a sum of products of axioms. -/
theorem products_nonneg {pairs : List (Rat × Rat)} (pos : ∀ p ∈ pairs, 0 ≤ p.1 ∧ 0 ≤ p.2) :
    0 ≤ (pairs.map fun p => p.1 * p.2).sum := by
  induction pairs with
  | nil => exact Rat.le_refl
  | cons p rest ih =>
    rw [List.forall_mem_cons] at pos
    exact Rat.add_nonneg (Rat.mul_nonneg pos.1.1 pos.1.2) (ih pos.2)

/-! ## One greedy clause for a whole family -/

theorem swap_twice (hi : i < n) (hj : j < n) (hS : S < 2 ^ n) :
    preimage (swap i j) (preimage (swap i j) S n) n = S := by
  refine .trans (Nat.eq_of_testBit_eq fun x => ?_) (Nat.mod_eq_of_lt hS)
  simp only [testBit_preimage, swap, Nat.testBit_mod_two_pow]; clear hS; grind

/-- Some clause touches `f` from below at `S`. -/
def Supported (n : Nat) (f : Nat → Rat) (S : Nat) : Prop :=
  ∃ w, (∀ i < n, 0 ≤ w i) ∧ weight n w S = f S ∧ ∀ T < 2 ^ n, weight n w T ≤ f T

theorem Supported.of_swap (hi : i < n) (hj : j < n) (hS : S < 2 ^ n)
    (h : Supported n (renamed n (swap i j) f) (preimage (swap i j) S n)) : Supported n f S := by
  obtain ⟨w, pos, tight, below⟩ := h
  refine ⟨fun x => weight n w (preimage (swap i j) (2 ^ x) n), fun _ _ => weight_nonneg pos, ?_, fun T hT => ?_⟩
  · rw [← weight_merge w S hS, tight, renamed, swap_twice hi hj hS]
  · simpa only [← weight_merge w T hT, renamed, swap_twice hi hj hT] using below _
      (keeps_preimage (ρ := swap i j).lt T hT)

theorem weight_of_prefix {k : Nat} (zero : f 0 = 0) (hk : k ≤ n) :
    weight n (fun i => f (2 ^ (i + 1) - 1) - f (2 ^ i - 1)) (2 ^ k - 1) = f (2 ^ k - 1) := by
  induction k with
  | zero => simp [weight_empty, zero]
  | succ k ih =>
    rw [show 2 ^ (k + 1) - 1 = 2 ^ k - 1 ||| 2 ^ k by clear ih; itemwise, weight_insert hk (by simp), ih (by omega),
      show 2 ^ k - 1 ||| 2 ^ k = 2 ^ (k + 1) - 1 by clear ih; itemwise, Rat.add_comm, Rat.sub_add_cancel]

/-- In a family of valuations that renaming keeps, it is enough that the marginal values in the order
of the items are always a clause. -/
theorem xos_of_greedy {family : (Nat → Rat) → Prop} (member : family f) (valuation : ∀ f, family f → Valuation n f)
    (closed : ∀ f, family f → ∀ i < n, ∀ j < n, family (renamed n (swap i j) f))
    (clause : ∀ f, family f → ∀ T < 2 ^ n, weight n (fun i => f (2 ^ (i + 1) - 1) - f (2 ^ i - 1)) T ≤ f T) :
    XOS n f := by
  refine xos_of_supports fun S hS => ?_
  have inside : ∀ {k}, k ≤ n → 2 ^ k - 1 < 2 ^ n := fun hk =>
    Nat.lt_of_lt_of_le (Nat.sub_one_lt (by simp)) (Nat.pow_le_pow_right (by decide) hk)
  have counts : SameCounts n (fun _ => 0) (2 ^ size n S - 1) S := fun b => by
    by_cases e : 0 = b
    · simp only [e, if_true, ← size_cast, size_prefix (size_le n S)]
    · simp [e, weight]
  refine (eq_of_sameCounts (f := fun S => ∀ f, family f → Supported n f S) (fun i hi j hj _ S hS => ?_)
    (inside (size_le n S)) hS counts).mp (fun f member => ?_) f member
  · refine propext ⟨fun all f member => .of_swap hi hj hS (all _ (closed f member i hi j hj)),
      fun all f member => .of_swap hi hj (keeps_preimage.lt S hS) ?_⟩
    rw [swap_twice hi hj hS]
    exact all _ (closed f member i hi j hj)
  · refine ⟨_, fun i hi => (Rat.le_iff_sub_nonneg _ _).1 ?_, weight_of_prefix (valuation f member).1 (size_le n S),
      clause f member⟩
    rw [show 2 ^ (i + 1) - 1 = 2 ^ i - 1 ||| 2 ^ i by clear counts inside clause closed valuation; itemwise]
    exact (valuation f member).2 _ (inside (Nat.le_of_lt hi)) _ (single_lt hi)

end Certify
